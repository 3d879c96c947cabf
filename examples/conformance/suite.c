// The menu, the list of results, and their pages.
#include "suite.h"

#include "console.h"

enum {
    MOST_RESULTS = 40,
    FIRST_ROW = 2,
    PAGE_ROWS = ROWS - 3,
};

struct suite suite;
bool leads;

static struct result {
    const char *name;
    uint16_t got;
    uint16_t wanted;
    char basis;
    bool passed;
} results[MOST_RESULTS];

void expect_near(enum basis basis, const char *name, uint16_t got, uint16_t wanted,
                 uint16_t tolerance) {
    struct result *result = &results[suite.checked++];
    result->name = name;
    result->got = got;
    result->wanted = wanted;
    result->basis = (char)basis;
    result->passed = (uint16_t)(got > wanted ? got - wanted : wanted - got) <= tolerance;
    if (!result->passed) {
        suite.failed++;
    }
}

void expect(enum basis basis, const char *name, uint16_t got, uint16_t wanted) {
    expect_near(basis, name, got, wanted, 0);
}

// Blanks the rest of the row.
static void print(uint8_t column, uint8_t row, const char *text) {
    for (; column < COLUMNS; column++) {
        console_put(column, row, *text != '\0' ? *text++ : ' ');
    }
}

static void print_digits(uint8_t end, uint8_t row, uint16_t value, uint8_t base, uint8_t digits) {
    for (; digits > 0; digits--) {
        console_put(--end, row, "0123456789ABCDEF"[value % base]);
        value /= base;
    }
}

static void draw_result(uint8_t row, const struct result *result, bool show_wanted) {
    console_put(0, row, result->basis);
    console_put(1, row, ' ');
    print(2, row, result->name);
    print_digits(COLUMNS - 1, row, show_wanted ? result->wanted : result->got, 16, 4);
    console_put(COLUMNS - 1, row, result->passed ? TICK : CROSS);
}

static void draw_page(uint8_t first, bool show_wanted) {
    print(0, 0, suite.failed != 0 ? "FAILED   /" : "PASSED   /");
    print_digits(9, 0, suite.failed != 0 ? suite.failed : suite.checked, 10, 2);
    print_digits(12, 0, suite.checked, 10, 2);
    print(COLUMNS - 7, 0, show_wanted ? "WANTED" : "   GOT");
    for (uint8_t line = 0; line < (uint8_t)PAGE_ROWS; line++) {
        if (first + line < suite.checked) {
            draw_result(FIRST_ROW + line, &results[first + line], show_wanted);
        } else {
            print(0, FIRST_ROW + line, "");
        }
    }
    print(0, ROWS - 1, "A:PAGE  B:WANTED");
}

_Noreturn static void show_results(void) {
    uint8_t first = 0;
    for (;;) {
        const uint8_t keys = console_keys();
        draw_page(first, keys & KEY_B);
        suite.done = true;
        while (console_keys() == keys) {
            console_next_frame();
        }
        if (console_keys() & ~keys & KEY_A) {
            first = first + PAGE_ROWS < suite.checked ? first + PAGE_ROWS : 0;
        }
    }
}

// True once the consoles have met; false if this one is to run alone.
static bool wait_in_menu(void) {
    print(0, 0, SUITE_TITLE);
    print(0, FIRST_ROW, "START ON THE FIRST");
    print(0, FIRST_ROW + 1, "CONSOLE: RUN LINKED");
    print(0, FIRST_ROW + 3, "SELECT: NO CABLE");
    listen();
    while (!was_called()) {
        const uint8_t keys = console_keys();
        if (keys & KEY_SELECT) {
            return false;
        }
        if (keys & KEY_START) {
            leads = call();
            if (leads) {
                break;
            }
            listen();
            console_next_frame();
        }
    }
    return true;
}

int main(void) {
    console_init();
    const bool linked = wait_in_menu();
    start_beats();
    print(0, ROWS - 1, "RUNNING");
    if (linked) {
        run_linked();
    } else {
        run_unplugged();
    }
    show_results();
}
