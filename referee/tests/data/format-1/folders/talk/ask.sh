cat $1; read a; [ $a = 6 ] || { echo "$a is not 6" >&2; exit 1; }
