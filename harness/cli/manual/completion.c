// Prints the completion for bash. Where it offers nothing, bash completes file names.
#include "harness/cli/commands.h"

#include <stdio.h>
#include <string.h>

static void print_case(const Command *command) {
    printf("    '%s '*)\n        case $3 in\n", command->name);
    g_autoptr(GString) names = g_string_new("--help");
    for (const Option *option = command->options; option && option->name; option++) {
        g_string_append_printf(names, " --%s", option->name);
        if (option->value && strchr(option->value, '|') && g_ascii_islower(option->value[0])) {
            g_autofree char *choices = g_strdelimit(g_strdup(option->value), "|", ' ');
            printf("        --%s) words='%s' ;;\n", option->name, choices);
        }
    }
    printf("        *) [[ $2 == -* ]] && words='%s' ;;\n        esac ;;\n", names->str);
}

int main(void) {
    puts("_earshot() {\n"
         "    local words='' name typed=\"${COMP_WORDS[*]:1:COMP_CWORD-1} \"\n"
         "    case $typed in");
    for (size_t i = 0; i < command_count; i++)
        print_case(commands[i]);
    fputs("    *)\n        for name in", stdout);
    for (size_t i = 0; i < command_count; i++)
        printf(" '%s'", commands[i]->name);
    puts("; do\n"
         "            [[ $name == \"${typed# }\"* ]] || continue\n"
         "            name=${name#\"${typed# }\"}\n"
         "            words+=\" ${name%% *}\"\n"
         "        done ;;\n"
         "    esac\n"
         "    mapfile -t COMPREPLY < <(compgen -W \"$words\" -- \"$2\" | sort -u)\n"
         "}\n"
         "complete -o default -F _earshot earshot");
    return 0;
}
