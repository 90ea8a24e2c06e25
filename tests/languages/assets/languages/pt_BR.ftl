login = Acessar
