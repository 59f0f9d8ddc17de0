printf "###Input 0\n$1\n###Output 0 1\n"; read start; read a; printf "###Input 1\n$1\n###Output 1 1\n"; read b; [ $a -gt $b ] && echo "###End 0 1" || echo "###End 1 0"
