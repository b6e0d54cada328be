/* A build tool that writes the manual page, kiseki.1, to the file that it is given. */
#include <stdio.h>

#include "app/cli/cli.h"

/* Typeset hyphens cannot be pasted into a shell, and \& keeps a leading full stop as text. */
static void print_text(const char *before, const char *text, const char *after) {
    printf("%s\\&", before);
    for (; *text; text++) {
        if (*text == '-' || *text == '\\')
            putchar('\\');
        putchar(*text == '\\' ? 'e' : *text);
    }
    fputs(after, stdout);
}

static void print_command(const app_command *command) {
    print_text(".TP\n\\fB", command->name, "\\fR ");
    print_text("", command->operands, "\n");
    print_text("", command->summary, ".\n");
    if (command->details)
        print_text("", command->details, "\n");
}

static void print_takers(const app_option *option) {
    const char *separator = "For ";
    for (const app_command *command = app_command_table; command->name; command++) {
        if (option->commands & command->bit) {
            printf("%s\\fB%s\\fR", separator, command->name);
            separator = ", ";
        }
    }
    puts(".");
}

static void print_option(const app_option *option) {
    puts(".TP");
    if (option->letter)
        printf("\\fB\\-%c\\fR, ", option->letter);
    print_text("\\fB\\-\\-", option->name, "\\fR");
    if (option->value)
        print_text(" \\fI", option->value, "\\fR");
    print_text("\n", option->help, "\n");
    if (option->initial)
        print_text("The default is ", option->initial, ".\n");
    if (option->commands != APP_EVERY_COMMAND)
        print_takers(option);
}

int main(int argc, char **argv) {
    if (argc != 2 || !freopen(argv[1], "w", stdout)) {
        fputs("usage: kiseki-manual WRITABLE-FILE\n", stderr);
        return 2;
    }
    printf(".TH KISEKI 1 \"\" \"kiseki %s\"\n", ks_version());
    print_text(".SH NAME\nkiseki \\- ", app_tagline, "\n");
    puts(".SH SYNOPSIS\n\\fBkiseki\\fR [\\fICOMMAND\\fR] [\\fISCENE\\fR] [\\fIOPTION\\fR...]");
    print_text(".SH DESCRIPTION\n", app_about_scenes, "\n");
    printf(".SH COMMANDS\nThe default is \\fB%s\\fR.\n", app_command_table->name);
    for (const app_command *command = app_command_table; command->name; command++)
        print_command(command);
    puts(".SH OPTIONS");
    for (const app_option *option = app_option_table; option->name; option++)
        print_option(option);
    print_text(".SH EXIT STATUS\n", app_about_status, "\n");
    return fflush(stdout) != 0 || ferror(stdout);
}
