#include <stdio.h>
#include <string.h>

#include "app/cli/cli.h"

enum {
    LINE_WIDTH = 80,
    HELP_COLUMN = 28,
};

/* Ends the line that has reached `column`, breaking at spaces and indenting the rest as far. */
static void print_wrapped(int column, const char *text) {
    const int indent = column;
    while (*text) {
        const int length = (int)strcspn(text, " ");
        if (column > indent && column + 1 + length > LINE_WIDTH)
            column = printf("\n%*s", indent, "") - 1;
        column += printf("%s%.*s", column > indent ? " " : "", length, text);
        text += length + (text[length] == ' ');
    }
    putchar('\n');
}

/* Prints `help` beside the `used` columns of a term, or under a long one. */
static void print_beside(int used, const char *help) {
    if (used + 2 > HELP_COLUMN) {
        putchar('\n');
        used = 0;
    }
    printf("%*s", HELP_COLUMN - used, "");
    print_wrapped(HELP_COLUMN, help);
}

static void print_option(const app_option *option) {
    int used = option->letter ? printf("  -%c, ", option->letter) : printf("  ");
    used += printf("--%s", option->name);
    if (option->value)
        used += printf(" %s", option->value);
    char help[512];
    if (option->initial)
        snprintf(help, sizeof help, "%s The default is %s.", option->help, option->initial);
    print_beside(used, option->initial ? help : option->help);
}

static void print_command_help(const app_command *command) {
    printf("usage: kiseki %s %s%s[OPTION...]\n\n%s.\n", command->name, command->operands,
           *command->operands ? " " : "", command->summary);
    if (command->details) {
        putchar('\n');
        print_wrapped(0, command->details);
    }
    puts("\nOptions:");
    for (const app_option *option = app_option_table; option->name; option++)
        if (option->commands & command->bit)
            print_option(option);
}

static void print_overview(void) {
    printf("kiseki: %s\n\nusage: kiseki [COMMAND] [SCENE] [OPTION...]\n\nCommands:\n", app_tagline);
    for (const app_command *command = app_command_table; command->name; command++)
        print_beside(printf("  %s %s", command->name, command->operands), command->summary);
    printf("\nWith no command it runs %s. \"kiseki COMMAND --help\" lists a command's options.\n\n",
           app_command_table->name);
    print_wrapped(0, app_about_scenes);
    putchar('\n');
    print_wrapped(0, app_about_status);
}

void app_print_help(const app_command *command) {
    if (command)
        print_command_help(command);
    else
        print_overview();
}
