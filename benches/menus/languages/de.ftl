level = Stufe { $number }
