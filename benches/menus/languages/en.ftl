level = Level { $number }
