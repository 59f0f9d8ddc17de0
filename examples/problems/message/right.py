"""Sends the number in binary."""

task, text = input().split()
if task == "send":
    print(f"{int(text):b}".translate(str.maketrans("01", "ab")))
else:
    print(int(text.translate(str.maketrans("ab", "01")), 2))
