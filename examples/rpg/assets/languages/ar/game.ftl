### This translation was written by a language model, and has not been reviewed by a native speaker.
### Keep markup outside words, so that their letters join. U+200F keeps a line that starts with a key's name right to left.

language-name = العربية

## Title

title = إمبرفول
new-game = لعبة جديدة
continue = متابعة
settings = الإعدادات
scores = النتائج
quit = خروج
back = رجوع

## Pause

paused = إيقاف مؤقت
resume = استئناف
to-title = القائمة الرئيسية

## Settings

tab-general = عام
tab-sound = الصوت
tab-controls = التحكم
setting-language = اللغة
setting-full-screen = ملء الشاشة
setting-window-size = حجم النافذة
setting-monitor = الشاشة
setting-rumble = الاهتزاز
volume-master = الصوت العام
volume-music = الموسيقى
volume-effects = المؤثرات
monitor-number = الشاشة { $number }
device-keyboard = لوحة المفاتيح
device-pad = يد التحكم
press-keyboard = اضغط مفتاحًا
press-pad = اضغط زرًا
binding-hint = اختر خانة ثم اضغط المفتاح أو الزر الجديد. مفتاح الهروب يلغي.
control-none = غير معيّن
restore-defaults = استعادة الافتراضي
tip-rumble = تهتز يد التحكم عند وقوع ضربة.
tip-window-size = يُطبَّق عند إيقاف وضع ملء الشاشة.
tip-restore-defaults = يعيد كل المفاتيح والأزرار إلى وضعها الأصلي.

## Actions

action-attack = هجوم
action-use = تحدّث، استخدام
action-dash = اندفاع
action-bag = الحقيبة
action-pause = إيقاف مؤقت
action-walk-up = تحرّك للأعلى
action-walk-down = تحرّك للأسفل
action-walk-left = تحرّك لليسار
action-walk-right = تحرّك لليمين

## Key names

control-space = المسافة
control-enter = الإدخال
control-escape = الهروب
control-tab = الجدولة
control-left_shift = شيفت الأيسر
control-up = السهم العلوي
control-down = السهم السفلي
control-left = السهم الأيسر
control-right = السهم الأيمن
control-pad_up = زر الاتجاه العلوي
control-pad_down = زر الاتجاه السفلي
control-pad_left = زر الاتجاه الأيسر
control-pad_right = زر الاتجاه الأيمن

## Credits

credits = شكر وتقدير
credits-text =
    إمبرفول لعبة نموذجية لمحرك Moonstage.
    صُنعت رسومها وأصواتها برمجيًا.
    كتب الترجمات نموذج لغوي.
credits-fonts =
    الخطوط: M PLUS 2 و Noto Sans Arabic.
    كلاهما مستخدم بموجب رخصة SIL Open Font License 1.1.
credits-thanks = شكرًا لك على اللعب!
font-licence = اقرأ رخصة الخطوط

## Hints and prompts. The variables, apart from $verb, are the names of keys.

controls-hint = { "\u200F" }{ $attack }: هجوم     { $use }: استخدام     { $dash }: اندفاع     { $bag }: الحقيبة     { $pause }: إيقاف
pointer-hint = الفأرة: ضغط مطوّل للمشي، نقرة للاستخدام أو الضرب، الزر الأيمن للسيف، نقرتان للاندفاع
prompt = { "\u200F" }{ $key }: { $verb }
verb-talk = تحدّث
verb-read = اقرأ
verb-open = افتح
verb-pull = اسحب
verb-rest = استرح
verb-take = خذ
verb-light = أشعل

## Places and goals

place-village = قرية إمبرفول
place-pass = الممر الجبلي
place-cave = كهف الجمرة
goal-elder = ابحث عن الحكيم عند المنارة
goal-ember = أحضر الجمرة من الكهف في الشرق
goal-beacon = احمل الجمرة إلى المنارة
guardian-name = الحارس

## News

news-rested = استرحت وحُفظ تقدمك
news-gate-opens = انفتحت البوابة بدويّ
news-new-heart = قلب إضافي!
news-took-ember = الجمرة لك. ظهر درج!
news-fallen = الظلام يطبق عليك...
news-found = عثرت على: { $item }
news-bag-full = حقيبتك ممتلئة

## Dialogue, with markup

elder-name = الحكيم مارين
elder-1 = انطفأت المنارة، وأوشك [shake]الليل[/shake] أن يحلّ.
elder-2 = جاءت نارها من [ember] [gold]جمرة[/gold] في أعماق الكهف، وراء الممر الجبلي.
elder-3 = خذ هذا المشعل وهذا [sword] [gold]السيف[/gold]. اعبر الجسر، وعد إلينا بالجمرة.
elder-ember-1 = اتجه شرقًا عبر الجسر. وإذا رفع شيء [big]ضخم[/big] قبضتيه، [gold]فاندفع[/gold] مبتعدًا!
elder-beacon-1 = [big]لقد أحضرتها![/big] أسرع يا بنيّ، ضعها في [gold]المنارة[/gold].
tobin-name = توبين
tobin-1 = من دون المنارة [shake]سيتجمد[/shake] يقطيني.
tobin-2 = البوابة القديمة في الممر؟ ابحث عن [gold]ذراع[/gold] تفتحها بين أشجار الصنوبر.
wren-name = رين
wren-1 = استرح عند [gold]نار المخيم[/gold] قبل أن تدخل. [heart]
wren-2 = مهما حدث، فستستيقظ بجوارها.
pip-name = بيب
pip-1 = سمعت رفرفة أجنحة في الكهف. [wave]أجنحة كثيرة![/wave]
pip-2 = هناك [gold]صندوق[/gold] قرب الشلال. [coin] لم أختلس النظر إليه.
sign-village-1 = شرقًا: الممر الجبلي، ثم [gold]كهف الجمرة[/gold].
sign-pass-1 = أبقِ البوابة مغلقة بعد الغروب.
unarmed-1 = لا يُسلك الممر بلا سلاح. عليّ أن أقابل [gold]الحكيم[/gold] أولًا.
cold-beacon-1 = المنارة باردة. إنها تحتاج إلى [ember] [gold]جمرة[/gold].
guarded-ember-1 = لن تتزحزح الجمرة ما دام [shake]حارسها[/shake] واقفًا.

## The bag

bag-title = الحقيبة
bag-worn = ما ترتديه
bag-worn-empty = ضع هنا تميمة أو خاتمًا للارتداء.
bag-hint = اسحب الغرض لنقله، واختره لاستخدامه.
item-sword = سيف
item-sword-description = سيف الحكيم القديم، وما زال حادًا.
item-potion = جرعة حمراء
item-potion-description = تعيد إليك قلوبك، وطعمها كالكرز.
item-ember = جمرة
item-ember-description = لا تبرد أبدًا. المنارة في انتظارها.
item-jelly = هلام لزج
item-jelly-description = بارد ودبق، وما زال يرتجّ.
item-wing = جناح خفاش
item-wing-description = رقيق كالورق. كانت بيب على حق.
item-charm = تميمة الحماية
item-charm-description = ارتدِها ليقلّ الضرر الذي يصيبك.
item-ring = خاتم السرعة
item-ring-description = البسه لتمشي أسرع.

## The ending

ending-title = اشتعلت المنارة من جديد
ending-tally =
    ستنعم إمبرفول بالدفء الليلة يا { $name }. { $coins ->
        [zero] لم تعثر على أي عملة.
        [one] عثرت على عملة واحدة.
        [two] عثرت على عملتين.
        [few] عثرت على { $coins } عملات.
        [many] عثرت على { $coins } عملةً.
       *[other] عثرت على { $coins } عملة.
    }
ending-time = الوقت: { $time }
default-name = رحّالة
name-placeholder = اسمك
send-score = أرسل النتيجة

## The score board

scores-title = أفضل النتائج
scores-rank = المركز
scores-name = الاسم
scores-coins = العملات
scores-time = الوقت
scores-loading = جارٍ التحميل...
scores-empty = لا نتائج بعد. كن الأول!
scores-offline = تعذّر الاتصال بخادم النتائج.
scores-retry = أعد المحاولة
scores-local = تُعرض نتائج هذا الحاسوب فقط.
