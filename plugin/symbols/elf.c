#include "symbols/elf.h"

#include "symbols/dwarf.h"

#include <errno.h>
#include <fcntl.h>
#include <gelf.h>
#include <string.h>
#include <unistd.h>

enum {
    CARTRIDGE = 0x08000000,
    CARTRIDGE_HEADER_BYTES = 0xC0,
};

struct lsk_elf {
    struct lsk_symbols *symbols;
    const char *path;
    int descriptor;
    Elf *file;
    struct lsk_dwarf *dwarf;
};

/* The next section after `*section` that has a header, or false. */
static bool next_section(Elf *file, Elf_Scn **section, GElf_Shdr *header) {
    *section = elf_nextscn(file, *section);
    return *section && gelf_getshdr(*section, header);
}

static bool is_truncated(Elf *file, const GElf_Ehdr *header) {
    size_t size = 0;
    elf_rawfile(file, &size);
    if (header->e_shoff + (uint64_t)header->e_shnum * header->e_shentsize > size) {
        return true;
    }
    GElf_Shdr part;
    for (Elf_Scn *section = NULL; next_section(file, &section, &part);) {
        if (part.sh_type != SHT_NOBITS && part.sh_offset + part.sh_size > size) {
            return true;
        }
    }
    return false;
}

static bool check_headers(const struct lsk_elf *elf, GError **error) {
    GElf_Ehdr header;
    bool has_header = elf->file && gelf_getehdr(elf->file, &header);
    if (has_header && (header.e_machine != EM_ARM || header.e_ident[EI_CLASS] != ELFCLASS32 ||
                       header.e_ident[EI_DATA] != ELFDATA2LSB)) {
        return lsk_fail(error, "%s is not a GBA program: it is built for another processor.",
                        elf->path);
    }
    if (!has_header || is_truncated(elf->file, &header)) {
        return lsk_fail(error, "%s is truncated or damaged: link the ROM again.", elf->path);
    }
    if (header.e_type != ET_EXEC) {
        return lsk_fail(error, "%s is not linked. Give the .elf that the ROM was made from.",
                        elf->path);
    }
    return true;
}

struct lsk_elf *lsk_elf_open(struct lsk_symbols *symbols, const char *path, GError **error) {
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) {
        lsk_fail(error, "%s: %s.", path, g_strerror(errno));
        return NULL;
    }
    elf_version(EV_CURRENT);
    struct lsk_elf *elf = g_new(struct lsk_elf, 1);
    *elf = (struct lsk_elf){.symbols = symbols,
                            .path = lsk_table_intern(symbols, path),
                            .descriptor = descriptor,
                            .file = elf_begin(descriptor, ELF_C_READ_MMAP, NULL)};
    if (!check_headers(elf, error)) {
        g_clear_pointer(&elf, lsk_elf_free);
    }
    return elf;
}

void lsk_elf_free(struct lsk_elf *elf) {
    g_clear_pointer(&elf->dwarf, lsk_dwarf_free);
    elf_end(elf->file);
    close(elf->descriptor);
    g_free(elf);
}

/* Where objcopy puts a section's bytes, or zero if it leaves them out. */
static uint64_t load_address(Elf *file, const GElf_Shdr *section) {
    if (!(section->sh_flags & SHF_ALLOC) || section->sh_type == SHT_NOBITS || !section->sh_size) {
        return 0;
    }
    GElf_Phdr segment;
    for (int i = 0; gelf_getphdr(file, i, &segment); i++) {
        if (segment.p_type == PT_LOAD && section->sh_offset - segment.p_offset < segment.p_filesz) {
            return segment.p_paddr + section->sh_offset - segment.p_offset;
        }
    }
    return 0;
}

/* A multiboot program has nothing in the cartridge. */
static uint32_t image_start(Elf *file) {
    GElf_Shdr header;
    for (Elf_Scn *section = NULL; next_section(file, &section, &header);) {
        if (load_address(file, &header) >= CARTRIDGE) {
            return CARTRIDGE;
        }
    }
    return LSK_GBA_WORK_RAM;
}

bool lsk_elf_check_rom(const struct lsk_elf *elf, const uint8_t *rom, size_t size, GError **error) {
    const uint8_t *file = (const uint8_t *)elf_rawfile(elf->file, NULL);
    uint32_t start = image_start(elf->file);
    GElf_Shdr header;
    for (Elf_Scn *section = NULL; next_section(elf->file, &section, &header);) {
        uint64_t address = load_address(elf->file, &header);
        for (uint64_t i = 0; address >= start && i < header.sh_size; i++) {
            uint64_t at = address - start + i;
            if (at >= CARTRIDGE_HEADER_BYTES &&
                (at >= size || rom[at] != file[header.sh_offset + i])) {
                return lsk_fail(error,
                                "%s is from another build than the ROM: they differ at 0x%08X. "
                                "Build both again, or run the .elf as the ROM.",
                                elf->path, (uint32_t)(address + i));
            }
        }
    }
    return true;
}

/* "_ZN4Link5stateE" is Link::state. NULL for templates, operators and the like, which only
 * DWARF names. */
static char *demangle(const char *name) {
    if (!g_str_has_prefix(name, "_Z")) {
        return NULL;
    }
    name += 2;
    bool is_nested = *name == 'N';
    name += strspn(name, "NKV");
    g_autoptr(GString) plain = g_string_new(NULL);
    do {
        name += *name == 'L';
        char *text = NULL;
        size_t length = g_ascii_isdigit(*name) ? g_ascii_strtoull(name, &text, 10) : 0;
        if (length == 0 || strnlen(text, length) < length) {
            return NULL;
        }
        if (!g_str_has_prefix(text, "_GLOBAL__N")) {
            g_string_append_printf(plain, "%s%.*s", plain->len ? "::" : "", (int)length, text);
        }
        name = text + length;
    } while (is_nested && *name != 'E');
    return *name == 'I' || !plain->len ? NULL : g_strdup(plain->str);
}

static bool is_code(Elf *file, const GElf_Sym *entry) {
    GElf_Shdr section;
    if (GELF_ST_TYPE(entry->st_info) != STT_NOTYPE) {
        return GELF_ST_TYPE(entry->st_info) == STT_FUNC;
    }
    /* A section of work RAM may hold code and variables alike. */
    return gelf_getshdr(elf_getscn(file, entry->st_shndx), &section) &&
           (section.sh_flags & (SHF_EXECINSTR | SHF_WRITE)) == SHF_EXECINSTR;
}

static void add_symbol(struct lsk_elf *elf, const GElf_Sym *entry, const char *name,
                       const char *file) {
    struct lsk_symbol symbol = {
        .name = name,
        .address = {(uint32_t)entry->st_value, LSK_BANK_MAPPED},
        .size = (uint32_t)entry->st_size,
        .extent = entry->st_size ? LSK_EXTENT_EXACT : LSK_EXTENT_OPEN,
        .is_code = is_code(elf->file, entry),
        .is_global = GELF_ST_BIND(entry->st_info) != STB_LOCAL,
    };
    symbol.file = symbol.is_global ? NULL : file;
    symbol.address.offset &= ~(uint32_t)symbol.is_code;
    g_autofree char *plain = demangle(name);
    if (!plain && !symbol.is_code && name[0] != '.' && strchr(name, '.')) {
        plain = g_strndup(name, strcspn(name, ".")); /* gcc numbers statics: "calls.0" */
    }
    symbol.is_hidden = plain != NULL;
    lsk_table_add(elf->symbols, symbol);
    if (plain) {
        symbol.name = plain;
        symbol.is_hidden = false;
        lsk_table_add(elf->symbols, symbol);
    }
}

static void read_symbol_table(struct lsk_elf *elf, Elf_Scn *section, const GElf_Shdr *header) {
    Elf_Data *data = elf_getdata(section, NULL);
    const char *file = NULL;
    GElf_Sym entry;
    for (int i = 0; gelf_getsym(data, i, &entry); i++) {
        const char *name = elf_strptr(elf->file, header->sh_link, entry.st_name);
        if (!name || !*name || *name == '$') {
            continue; /* $a, $t and $d mark ARM code, Thumb code and data */
        }
        if (GELF_ST_TYPE(entry.st_info) == STT_FILE) {
            file = lsk_table_intern(elf->symbols, name);
        } else if (entry.st_shndx != SHN_UNDEF && entry.st_value >= LSK_GBA_WORK_RAM &&
                   entry.st_value < LSK_GBA_MEMORY_END) {
            add_symbol(elf, &entry, name, file);
        }
    }
}

void lsk_elf_index(struct lsk_elf *elf) {
    elf->dwarf = lsk_dwarf_open(elf->symbols, elf->file);
    GElf_Shdr header;
    for (Elf_Scn *section = NULL; next_section(elf->file, &section, &header);) {
        if (header.sh_type == SHT_SYMTAB) {
            read_symbol_table(elf, section, &header);
        } else if (header.sh_flags & SHF_ALLOC) {
            struct lsk_address start = {(uint32_t)header.sh_addr, LSK_BANK_MAPPED};
            lsk_table_add_section(elf->symbols, start, (uint32_t)header.sh_size);
        }
    }
    if (elf->dwarf) {
        lsk_dwarf_adopt_constants(elf->dwarf);
    }
}

void lsk_elf_index_constants(struct lsk_elf *elf) {
    if (elf->dwarf) {
        lsk_dwarf_index_constants(elf->dwarf);
    }
}

struct lsk_dwarf *lsk_elf_dwarf(const struct lsk_elf *elf) {
    return elf ? elf->dwarf : NULL;
}
