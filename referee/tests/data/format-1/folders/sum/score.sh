n=$(cat $1); [ $n -lt 4 ] || { echo too large; exit 1; }; echo Score = $n
