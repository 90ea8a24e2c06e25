language-name = العربية
play = العب
control-space = مسافة
