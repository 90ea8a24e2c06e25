play = Jogar
login = Entrar
amount = { $count }
