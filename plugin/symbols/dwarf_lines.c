/* The source line of an instruction, and the function that the line belongs to. */
#include "symbols/dwarf.h"

#include <dwarf.h>

/* Finds the innermost call that was inlined at `address`. */
static bool find_inlined_call(Dwarf_Die scope, uint32_t address, Dwarf_Die *call) {
    bool found = false;
    Dwarf_Die child;
    int status = dwarf_child(&scope, &child);
    while (status == 0) {
        if (dwarf_haspc(&child, address) != 1) {
            status = dwarf_siblingof(&child, &child);
            continue;
        }
        if (dwarf_tag(&child) == DW_TAG_inlined_subroutine) {
            *call = child;
            found = true;
        }
        scope = child;
        status = dwarf_child(&scope, &child);
    }
    return found;
}

char *lsk_dwarf_describe(const struct lsk_dwarf *dwarf, const struct lsk_symbol *function,
                         uint32_t address) {
    Dwarf_Die die;
    Dwarf_Die unit;
    bool has_die = function->die_offset && dwarf_offdie(dwarf->file, function->die_offset, &die);
    if (!(has_die ? dwarf_diecu(&die, &unit, NULL, NULL)
                  : dwarf_addrdie(dwarf->file, address, &unit))) {
        return NULL;
    }
    Dwarf_Line *line = dwarf_getsrc_die(&unit, address);
    const char *path = dwarf_linesrc(line, NULL, NULL);
    int number = 0;
    if (!path || dwarf_lineno(line, &number) != 0 || number == 0) {
        return NULL;
    }
    g_autofree char *file = g_path_get_basename(path);
    Dwarf_Die call;
    if (has_die && find_inlined_call(die, address, &call)) {
        g_autofree char *callee = lsk_dwarf_name(dwarf, &call);
        return lsk_printable(
            g_strdup_printf("%s (%s:%d) in %s", callee, file, number, function->name));
    }
    return lsk_printable(g_strdup_printf("%s (%s:%d)", function->name, file, number));
}
