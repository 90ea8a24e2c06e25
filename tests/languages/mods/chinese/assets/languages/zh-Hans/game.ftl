language-name = 游戏
play = 开始
