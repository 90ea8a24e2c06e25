language-name = English
-brand = Moonstage
play = Play
only-english = Welcome to { -brand }
login = Log in
    .tooltip = With your name
sword = [b]sword[/b]
found = { $name } found { $item }
amount = { $count }
coins = { $count ->
    [0] no coins
    [one] one coin
   *[other] { $count } coins
}
