login = Sign in
