/* Every bot and judge of the checks under Wine. Its first argument says which. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <windows.h>

static const char *role;

static int is(const char *name) { return strcmp(role, name) == 0; }

static void say(const char *line) {
  puts(line);
  fflush(stdout);
}

/* Asks for the doubles of 1 to 100. */
static int interact(void) {
  for (int asked = 1, given; asked <= 100; asked++) {
    printf("%d\n", asked);
    fflush(stdout);
    if (scanf("%d", &given) != 1 || given != 2 * asked) return 1;
  }
  return 0;
}

/* Starts the bot through the shell, with "21" as its input. */
static int host(char **bot) {
  char command[2000] = "echo 21|";
  for (; *bot; bot++) strcat(strcat(command, " "), *bot);
  FILE *output = _popen(command, "r");
  int given = 0;
  if (!output || fscanf(output, "%d", &given) != 1) given = 0;
  if (output) _pclose(output);
  return given != 42;
}

/* Leaves a child that would write a file after two seconds. */
static void leave_child(void) {
  char self[MAX_PATH], command[] = "player child";
  STARTUPINFOA startup = {.cb = sizeof startup};
  PROCESS_INFORMATION child;
  GetModuleFileNameA(NULL, self, sizeof self);
  if (!CreateProcessA(self, command, NULL, NULL, TRUE, 0, NULL, NULL, &startup, &child)) exit(9);
}

int main(int argc, char **argv) {
  role = argc > 1 ? argv[1] : "double";
  if (is("interactor")) return interact();
  if (is("host")) return host(argv + 2);
  if (is("double") || is("triple")) {
    for (int n; scanf("%d", &n) == 1; fflush(stdout)) printf("%d\n", (is("double") ? 2 : 3) * n);
    return 0;
  }
  if (is("child")) {
    Sleep(2000);
    return fclose(fopen("survivor", "w"));
  }
  if (is("crash")) {
    fputs("last words\n", stderr);
    fflush(stderr);
    RaiseException(EXCEPTION_ACCESS_VIOLATION, EXCEPTION_NONCONTINUABLE, 0, NULL);
  }
  if (is("memory")) {
    volatile char *table = malloc(200 << 20);
    for (int i = 0; table && i < 200 << 20; i += 4096) table[i] = 1;
  }
  if (is("flood")) {
    static char block[1 << 16];
    memset(block, 'x', sizeof block);
    while (fwrite(block, sizeof block, 1, stdout)) continue;
  }
  if (is("parent")) leave_child();
  if (is("wrong") || is("parent")) say("I 0 0 5 5");
  if (is("garble")) say("hello");
  Sleep(INFINITE);
}
