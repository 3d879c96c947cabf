#include "symbols/dwarf.h"

#include <dwarf.h>
#include <string.h>

enum {
    MAX_NESTING = 64,
    NO_SCOPE = -1,
};

/* libdw cannot step from a DIE to its parent, so the walk notes the span of each scope. */
struct scope {
    Dwarf_Off first;
    Dwarf_Off last;
    int parent;
};

struct definition {
    Dwarf_Off offset;
    uint32_t address;
    const char *file;
};

struct walk {
    struct lsk_dwarf *dwarf;
    GArray *definitions;
    const char *file;
    Dwarf_Off last_seen;
};

bool lsk_dwarf_follow(Dwarf_Die *die, unsigned attribute, Dwarf_Die *target) {
    Dwarf_Attribute value;
    return dwarf_formref_die(dwarf_attr_integrate(die, attribute, &value), target) != NULL;
}

bool lsk_dwarf_constant(Dwarf_Die *die, int64_t *value) {
    Dwarf_Attribute attribute;
    if (!dwarf_attr(die, DW_AT_const_value, &attribute)) {
        return false;
    }
    /* Compilers write a negative value in a signed form, and any other in the shortest. */
    if (attribute.form == DW_FORM_sdata || attribute.form == DW_FORM_implicit_const) {
        return dwarf_formsdata(&attribute, value) == 0;
    }
    return dwarf_formudata(&attribute, (Dwarf_Word *)value) == 0;
}

static struct scope *scope_at(const struct lsk_dwarf *dwarf, int index) {
    return &g_array_index(dwarf->scopes, struct scope, index);
}

static int scope_around(const struct lsk_dwarf *dwarf, Dwarf_Off offset) {
    int low = 0;
    int high = (int)dwarf->scopes->len;
    while (low < high) {
        int middle = low + (high - low) / 2;
        if (scope_at(dwarf, middle)->first < offset) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    int index = low - 1;
    while (index != NO_SCOPE && scope_at(dwarf, index)->last < offset) {
        index = scope_at(dwarf, index)->parent;
    }
    return index;
}

char *lsk_dwarf_name(const struct lsk_dwarf *dwarf, Dwarf_Die *die) {
    GString *name = g_string_new(NULL);
    Dwarf_Die part = *die;
    for (int step = 0; step < MAX_NESTING; step++) {
        /* A definition stands outside the class or namespace that declares it. */
        if (lsk_dwarf_follow(&part, DW_AT_abstract_origin, &part) ||
            lsk_dwarf_follow(&part, DW_AT_specification, &part)) {
            continue;
        }
        const char *text = dwarf_diename(&part);
        if (text) {
            g_string_prepend(name, name->len ? "::" : "");
            g_string_prepend(name, text);
        }
        int scope = scope_around(dwarf, dwarf_dieoffset(&part));
        if (scope == NO_SCOPE || !dwarf_offdie(dwarf->file, scope_at(dwarf, scope)->first, &part)) {
            break;
        }
    }
    return g_string_free(name, FALSE);
}

/* Zero unless the variable stays at one address. */
static Dwarf_Addr variable_address(Dwarf_Die *die) {
    Dwarf_Attribute location;
    Dwarf_Op *operations = NULL;
    size_t count = 0;
    if (!dwarf_attr(die, DW_AT_location, &location) || location.form == DW_FORM_sec_offset ||
        dwarf_getlocation(&location, &operations, &count) != 0 || count == 0) {
        return 0;
    }
    Dwarf_Addr address = 0;
    Dwarf_Attribute indexed;
    if (operations[0].atom == DW_OP_addr) {
        address = operations[0].number;
    } else if (operations[0].atom != DW_OP_addrx ||
               dwarf_getlocation_attr(&location, operations, &indexed) != 0 ||
               dwarf_formaddr(&indexed, &address) != 0) {
        return 0;
    }
    if (count == 2 && operations[1].atom == DW_OP_plus_uconst) {
        return address + operations[1].number; /* one of several that clang merged */
    }
    return count == 1 ? address : 0;
}

static Dwarf_Addr function_address(Dwarf_Die *die) {
    Dwarf_Addr base = 0;
    Dwarf_Addr start = 0;
    Dwarf_Addr end = 0;
    return dwarf_ranges(die, 0, &base, &start, &end) > 0 ? start & ~(Dwarf_Addr)1 : 0;
}

/* The linker leaves what it discards at address zero. */
static void note_definition(struct walk *walk, Dwarf_Die *die, Dwarf_Addr address, bool is_local) {
    if (address >= LSK_GBA_WORK_RAM && address < LSK_GBA_MEMORY_END) {
        struct definition definition = {dwarf_dieoffset(die), (uint32_t)address, walk->file};
        g_array_append_val(walk->definitions, definition);
    } else if (!is_local && dwarf_diename(die)) {
        g_hash_table_add(walk->dwarf->optimised_out, (char *)dwarf_diename(die));
    }
}

static void walk_children(struct walk *walk, Dwarf_Die *parent, int scope, bool is_local,
                          int depth);

static void walk_scope(struct walk *walk, Dwarf_Die *die, int parent, bool is_local, int depth) {
    struct scope scope = {.first = dwarf_dieoffset(die), .parent = parent};
    int index = (int)walk->dwarf->scopes->len;
    g_array_append_val(walk->dwarf->scopes, scope);
    walk_children(walk, die, index, is_local, depth);
    scope_at(walk->dwarf, index)->last = walk->last_seen;
}

static void visit(struct walk *walk, Dwarf_Die *die, int scope, bool is_local, int depth) {
    int tag = dwarf_tag(die);
    switch (tag) {
    case DW_TAG_variable:
    case DW_TAG_member:
        if (!is_local && dwarf_hasattr(die, DW_AT_const_value)) {
            g_array_append_val(walk->dwarf->constants, walk->last_seen);
        } else if (tag == DW_TAG_variable && !dwarf_hasattr(die, DW_AT_declaration)) {
            note_definition(walk, die, variable_address(die), is_local);
        }
        break;
    case DW_TAG_subprogram:
        if (!dwarf_hasattr(die, DW_AT_declaration)) {
            note_definition(walk, die, function_address(die), false);
            walk_scope(walk, die, scope, true, depth);
        }
        break;
    case DW_TAG_namespace:
    case DW_TAG_structure_type:
    case DW_TAG_class_type:
    case DW_TAG_union_type:
        walk_scope(walk, die, scope, false, depth);
        break;
    case DW_TAG_lexical_block:
        walk_children(walk, die, scope, true, depth);
        break;
    case DW_TAG_enumeration_type:
        g_array_append_val(walk->dwarf->constants, walk->last_seen);
        break;
    default:
        break;
    }
}

static void walk_children(struct walk *walk, Dwarf_Die *parent, int scope, bool is_local,
                          int depth) {
    Dwarf_Die child;
    LSK_EACH_CHILD(&child, parent) {
        if (depth > MAX_NESTING || dwarf_dieoffset(&child) <= walk->last_seen) {
            return;
        }
        walk->last_seen = dwarf_dieoffset(&child);
        visit(walk, &child, scope, is_local, depth + 1);
    }
}

static bool is_also_inlined(Dwarf_Die *function) {
    Dwarf_Attribute attribute;
    Dwarf_Word how = DW_INL_not_inlined;
    dwarf_formudata(dwarf_attr_integrate(function, DW_AT_inline, &attribute), &how);
    return dwarf_tag(function) == DW_TAG_subprogram &&
           (how == DW_INL_inlined || how == DW_INL_declared_inlined);
}

static uint32_t size_of(struct lsk_dwarf *dwarf, Dwarf_Die *die, uint32_t address) {
    Dwarf_Addr end = 0;
    if (dwarf_tag(die) != DW_TAG_subprogram) {
        return lsk_dwarf_variable_size(dwarf, die);
    }
    return dwarf_highpc(die, &end) == 0 ? (uint32_t)end - address : 0;
}

static void add_definition(struct lsk_dwarf *dwarf, const struct definition *definition) {
    Dwarf_Die die;
    if (!dwarf_offdie(dwarf->file, definition->offset, &die) || !dwarf_diename(&die)) {
        return;
    }
    g_autofree char *name = lsk_dwarf_name(dwarf, &die);
    uint32_t size = size_of(dwarf, &die, definition->address);
    lsk_table_add(dwarf->symbols, (struct lsk_symbol){
                                      .name = name,
                                      .file = definition->file,
                                      .address = {definition->address, LSK_BANK_MAPPED},
                                      .size = size,
                                      .extent = size ? LSK_EXTENT_EXACT : LSK_EXTENT_OPEN,
                                      .is_code = dwarf_tag(&die) == DW_TAG_subprogram,
                                      .is_also_inlined = is_also_inlined(&die),
                                      .die_offset = definition->offset,
                                  });
}

/* Names come after the whole walk, since under LTO a definition refers to a later unit. */
static void add_definitions(struct lsk_dwarf *dwarf) {
    g_autoptr(GArray) definitions = g_array_new(FALSE, FALSE, sizeof(struct definition));
    struct walk walk = {.dwarf = dwarf, .definitions = definitions};
    size_t header_size = 0;
    for (Dwarf_Off offset = 0, next = 0;
         dwarf_nextcu(dwarf->file, offset, &next, &header_size, NULL, NULL, NULL) == 0;
         offset = next) {
        Dwarf_Die unit;
        if (dwarf_offdie(dwarf->file, offset + header_size, &unit)) {
            const char *file = dwarf_diename(&unit);
            walk.file = file && *file != '<' ? lsk_table_intern(dwarf->symbols, file) : NULL;
            walk_children(&walk, &unit, NO_SCOPE, false, 0);
        }
    }
    for (guint i = 0; i < definitions->len; i++) {
        add_definition(dwarf, &g_array_index(definitions, struct definition, i));
    }
}

struct lsk_dwarf *lsk_dwarf_open(struct lsk_symbols *symbols, Elf *elf) {
    Dwarf *file = dwarf_begin_elf(elf, DWARF_C_READ, NULL);
    if (!file) {
        return NULL;
    }
    struct lsk_dwarf *dwarf = g_new(struct lsk_dwarf, 1);
    *dwarf = (struct lsk_dwarf){
        .symbols = symbols,
        .file = file,
        .scopes = g_array_new(FALSE, FALSE, sizeof(struct scope)),
        .constants = g_array_new(FALSE, FALSE, sizeof(Dwarf_Off)),
        .optimised_out = g_hash_table_new(g_str_hash, g_str_equal),
        .types = g_hash_table_new(NULL, NULL),
    };
    add_definitions(dwarf);
    return dwarf;
}

void lsk_dwarf_free(struct lsk_dwarf *dwarf) {
    g_array_unref(dwarf->scopes);
    g_array_unref(dwarf->constants);
    g_hash_table_unref(dwarf->optimised_out);
    g_clear_pointer(&dwarf->structs, g_hash_table_unref);
    g_hash_table_unref(dwarf->types);
    dwarf_end(dwarf->file);
    g_free(dwarf);
}

/* From each whole name to the offset of a constant that has it, if any symbol's name ends so. */
static GHashTable *constants_by_name(const struct lsk_dwarf *dwarf) {
    GHashTable *offsets = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < dwarf->constants->len; i++) {
        Dwarf_Off offset = g_array_index(dwarf->constants, Dwarf_Off, i);
        Dwarf_Die die;
        if (dwarf_offdie(dwarf->file, offset, &die) && dwarf_tag(&die) == DW_TAG_variable &&
            dwarf_diename(&die) && lsk_table_namesakes(dwarf->symbols, dwarf_diename(&die))) {
            g_hash_table_insert(offsets, lsk_dwarf_name(dwarf, &die), GSIZE_TO_POINTER(offset));
        }
    }
    return offsets;
}

void lsk_dwarf_adopt_constants(struct lsk_dwarf *dwarf) {
    g_autoptr(GHashTable) offsets = constants_by_name(dwarf);
    for (guint i = 0; i < dwarf->symbols->all->len; i++) {
        struct lsk_symbol *symbol = dwarf->symbols->all->pdata[i];
        Dwarf_Off offset = GPOINTER_TO_SIZE(g_hash_table_lookup(offsets, symbol->name));
        Dwarf_Die die;
        if (offset && !symbol->die_offset && !symbol->is_code &&
            dwarf_offdie(dwarf->file, offset, &die) &&
            lsk_dwarf_variable_size(dwarf, &die) == symbol->size) {
            symbol->die_offset = offset;
        }
    }
}

/* Under its whole name, and with each number of leading scopes left off. */
static void add_constant(struct lsk_dwarf *dwarf, const char *scope, Dwarf_Die *die) {
    int64_t value = 0;
    if (!lsk_dwarf_constant(die, &value) || !dwarf_diename(die)) {
        return;
    }
    g_autofree char *whole =
        scope ? g_strjoin("::", scope, dwarf_diename(die), NULL) : lsk_dwarf_name(dwarf, die);
    lsk_table_add_constant(dwarf->symbols, whole, value);
    for (const char *rest = whole; (rest = strstr(rest, "::"));) {
        rest += 2;
        lsk_table_add_constant(dwarf->symbols, rest, value);
    }
}

void lsk_dwarf_index_constants(struct lsk_dwarf *dwarf) {
    for (guint i = 0; i < dwarf->constants->len; i++) {
        Dwarf_Die die;
        if (!dwarf_offdie(dwarf->file, g_array_index(dwarf->constants, Dwarf_Off, i), &die)) {
            continue;
        }
        add_constant(dwarf, NULL, &die);
        g_autofree char *scope = lsk_dwarf_name(dwarf, &die);
        Dwarf_Die enumerator;
        LSK_EACH_CHILD(&enumerator, &die) {
            add_constant(dwarf, scope, &enumerator);
        }
    }
    g_array_set_size(dwarf->constants, 0);
}

static void index_structs(struct lsk_dwarf *dwarf) {
    dwarf->structs =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_ptr_array_unref);
    for (int i = 0; i < (int)dwarf->scopes->len; i++) {
        Dwarf_Die die;
        if (!dwarf_offdie(dwarf->file, scope_at(dwarf, i)->first, &die) ||
            !dwarf_hasattr(&die, DW_AT_byte_size) || !dwarf_diename(&die)) {
            continue;
        }
        char *name = (char *)dwarf_diename(&die);
        if (!g_hash_table_contains(dwarf->structs, name)) {
            g_hash_table_insert(dwarf->structs, name, g_ptr_array_new());
        }
        g_ptr_array_add(g_hash_table_lookup(dwarf->structs, name), scope_at(dwarf, i));
    }
}

void lsk_dwarf_complete(struct lsk_dwarf *dwarf, Dwarf_Die *die) {
    if (lsk_dwarf_follow(die, DW_AT_signature, die) || !dwarf_hasattr(die, DW_AT_declaration) ||
        !dwarf_diename(die)) {
        return;
    }
    if (!dwarf->structs) {
        index_structs(dwarf);
    }
    const GPtrArray *scopes = g_hash_table_lookup(dwarf->structs, dwarf_diename(die));
    g_autofree char *wanted = lsk_dwarf_name(dwarf, die);
    for (guint i = 0; scopes && i < scopes->len; i++) {
        Dwarf_Die definition;
        dwarf_offdie(dwarf->file, ((struct scope *)scopes->pdata[i])->first, &definition);
        g_autofree char *name = lsk_dwarf_name(dwarf, &definition);
        if (g_str_equal(name, wanted)) {
            *die = definition;
            return;
        }
    }
}
