# Link a target to `strict` to build it under the project's warnings.
add_library(strict INTERFACE)
target_compile_options(strict INTERFACE
    -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wstrict-prototypes -Wmissing-prototypes
    -Wwrite-strings -Wformat=2 -Wundef -Wvla
    $<$<BOOL:${LINKSOAK_WERROR}>:-Werror>)

if(LINKSOAK_SANITIZE)
    add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer)
    add_link_options(-fsanitize=address,undefined)
endif()
