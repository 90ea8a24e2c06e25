### This translation was written by a language model, and has not been reviewed by a native speaker.

language-name = 日本語

## Title

title = エンバーフォール
new-game = はじめから
continue = つづきから
settings = 設定
scores = ランキング
quit = 終了
back = 戻る

## Pause

paused = ポーズ
resume = ゲームに戻る
to-title = タイトルに戻る

## Settings

tab-general = 一般
tab-sound = サウンド
tab-controls = 操作
setting-language = 言語
setting-full-screen = フルスクリーン
setting-window-size = ウィンドウサイズ
setting-monitor = モニター
setting-rumble = 振動
volume-master = 全体の音量
volume-music = 音楽
volume-effects = 効果音
monitor-number = モニター{ $number }
device-keyboard = キーボード
device-pad = コントローラー
press-keyboard = キーを押す
press-pad = ボタンを押す
binding-hint = 選んでから新しいキーかボタンを押します。エスケープで中止。
control-none = なし
restore-defaults = 初期設定に戻す
tip-rumble = 攻撃が当たるとコントローラーが振動します。
tip-window-size = フルスクリーンがオフのときに有効です。
tip-restore-defaults = キーとボタンの割り当てをすべて元に戻します。

## Actions

action-attack = 攻撃
action-use = 話す・使う
action-dash = ダッシュ
action-bag = 持ち物
action-pause = ポーズ
action-walk-up = 上へ移動
action-walk-down = 下へ移動
action-walk-left = 左へ移動
action-walk-right = 右へ移動

## Key names

control-space = スペース
control-enter = エンター
control-escape = エスケープ
control-tab = タブ
control-left_shift = 左シフト
control-up = 上キー
control-down = 下キー
control-left = 左キー
control-right = 右キー
control-pad_up = 十字キー上
control-pad_down = 十字キー下
control-pad_left = 十字キー左
control-pad_right = 十字キー右

## Credits

credits = クレジット
credits-text =
    エンバーフォールはMoonstageのサンプルゲームです。
    絵と音はプログラムで作られています。
    翻訳は言語モデルによるものです。
credits-fonts =
    フォント：M PLUS 2、Noto Sans Arabic
    どちらもSIL Open Font License 1.1で使用しています。
credits-thanks = 遊んでくれてありがとう！
font-licence = フォントのライセンスを読む

## Hints and prompts. The variables, apart from $verb, are the names of keys.

controls-hint = { $attack }：攻撃　{ $use }：話す・使う　{ $dash }：ダッシュ　{ $bag }：持ち物　{ $pause }：ポーズ
pointer-hint = マウス：長押しで移動　クリックで使う・攻撃　右クリックで剣を振る　ダブルクリックでダッシュ
prompt = { $key }：{ $verb }
verb-talk = 話す
verb-read = 読む
verb-open = 開ける
verb-pull = 引く
verb-rest = 休む
verb-take = 取る
verb-light = 火をともす

## Places and goals

place-village = エンバーフォール村
place-pass = 峠
place-cave = 火種の洞窟
goal-elder = かがり火のそばの長老に会おう
goal-ember = 東の洞窟から火種を取ってこよう
goal-beacon = 火種をかがり火台へ届けよう
guardian-name = 火種の番人

## News

news-rested = ひと休みしてセーブした
news-gate-opens = 音を立てて門が開いた
news-new-heart = ハートがひとつ増えた！
news-took-ember = 火種を手に入れた。階段が現れた！
news-fallen = 目の前が暗くなっていく……
news-found = { $item }を手に入れた！
news-bag-full = 持ち物がいっぱいだ

## Dialogue, with markup

elder-name = 長老マレン
elder-1 = かがり火が消えてしもうた。じきに[shake]夜[/shake]が来る。
elder-2 = あの火はな、峠の先の洞窟の奥に眠る[ember][gold]火種[/gold]からもろうたものじゃ。
elder-3 = このたいまつと[sword][gold]剣[/gold]を持ってゆけ。橋を渡り、火種を持ち帰るのじゃ。
elder-ember-1 = 橋を渡って東じゃ。[big]大きなやつ[/big]が拳を振り上げたら、[gold]ダッシュ[/gold]でかわせ！
elder-beacon-1 = [big]でかした！[/big]さあ早く、[gold]かがり火台[/gold]にくべるのじゃ。
tobin-name = トビン
tobin-1 = かがり火がないと、うちのカボチャが[shake]凍っちまう[/shake]よ。
tobin-2 = 峠の古い門かい？　松林の中で[gold]レバー[/gold]を探してみな。
wren-name = レン
wren-1 = 洞窟に入る前に、[gold]たき火[/gold]で休んでいきなさいね。[heart]
wren-2 = 何があっても、そのそばで目を覚ませるから。
pip-name = ピップ
pip-1 = 洞窟で羽の音がしたの。[wave]いーっぱい！[/wave]
pip-2 = 滝のそばに[gold]宝箱[/gold]があるよ。[coin]のぞいてなんかないもん。
sign-village-1 = これより東　峠・[gold]火種の洞窟[/gold]
sign-pass-1 = 日没後は門を開けるべからず。
unarmed-1 = 丸腰で峠へ行くのは危ない。まずは[gold]長老[/gold]に会おう。
cold-beacon-1 = かがり火台は冷えきっている。[ember][gold]火種[/gold]が必要だ。
guarded-ember-1 = [shake]番人[/shake]を倒さないかぎり、火種はびくともしない。

## The bag

bag-title = 持ち物
bag-worn = 装備
bag-worn-empty = お守りか指輪をここに置くと装備できます。
bag-hint = ドラッグで移動、選んで決定で使用
item-sword = 剣
item-sword-description = 長老の古い剣。切れ味は今も鋭い。
item-potion = 赤い薬
item-potion-description = ハートを回復する。さくらんぼ味。
item-ember = 火種
item-ember-description = 決して冷めない。かがり火台へ届けよう。
item-jelly = スライムゼリー
item-jelly-description = ひんやり、べたべた。まだぷるぷるしている。
item-wing = コウモリの羽
item-wing-description = 紙のように薄い。ピップの言ったとおりだ。
item-charm = 魔よけのお守り
item-charm-description = 身につけると、受けるダメージが減る。
item-ring = はやての指輪
item-ring-description = 身につけると、足が速くなる。

## The ending

ending-title = かがり火がふたたびともった
ending-tally =
    { $name }のおかげで、今夜の村は暖かい。{ $coins ->
        [0] コインは見つからなかった。
       *[other] コインを{ $coins }枚見つけた。
    }
ending-time = タイム：{ $time }
default-name = 旅人
name-placeholder = 名前を入力
send-score = スコアを送信

## The score board

scores-title = ランキング
scores-rank = 順位
scores-name = 名前
scores-coins = コイン
scores-time = タイム
scores-loading = 読み込み中……
scores-empty = まだ記録がありません。一番乗りを目指そう！
scores-offline = サーバーに接続できませんでした。
scores-retry = 再試行
scores-local = このコンピューターの記録のみ表示しています。
