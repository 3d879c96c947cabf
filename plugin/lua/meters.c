/* The instruction count does not see inside C, so each function that can run long pays beforehand
 * for the most that it could do. */
#include "lua/library.h"

#include <lualib.h>

enum {
    STEPS_PER_INSTRUCTION = 16,
};

static uint64_t length_of(lua_State *lua, int index) {
    return lua_type(lua, index) == LUA_TSTRING ? lua_rawlen(lua, index) : 0;
}

static int linear(lua_State *lua) {
    lsk_lua_charge(lua, length_of(lua, 1) / STEPS_PER_INSTRUCTION);
    return lsk_lua_pass_on(lua);
}

static int repeat(lua_State *lua) {
    lsk_lua_charge(lua, (uint64_t)MAX(luaL_checkinteger(lua, 2), 0) / STEPS_PER_INSTRUCTION);
    return lsk_lua_pass_on(lua);
}

/* A match may try every way to share the subject among its start and its repeats. */
static uint64_t match_cost(lua_State *lua, bool is_plain) {
    size_t subject = 0;
    size_t length = 0;
    luaL_checklstring(lua, 1, &subject);
    const char *pattern = luaL_checklstring(lua, 2, &length);
    uint64_t ways = subject + 1;
    uint64_t parts = 1;
    for (size_t at = 0; !is_plain && at < length && ways < INT32_MAX; at++) {
        /* An escape that is miscounted here can only raise the price. */
        const bool rescans =
            pattern[at] == '%' && (pattern[at + 1] == 'b' || g_ascii_isdigit(pattern[at + 1]));
        if (rescans || (pattern[at] != '\0' && strchr("*+-?", pattern[at]) != NULL)) {
            parts++;
            ways = ways * (subject + parts) / parts;
        }
    }
    return (MIN(ways, INT32_MAX) * (length + 1) + (subject + 1) * length_of(lua, 3)) /
           STEPS_PER_INSTRUCTION;
}

static int find(lua_State *lua) {
    lsk_lua_charge(lua, match_cost(lua, lua_toboolean(lua, 4)));
    return lsk_lua_pass_on(lua);
}

static int match(lua_State *lua) {
    lsk_lua_charge(lua, match_cost(lua, false));
    return lsk_lua_pass_on(lua);
}

static int next_match(lua_State *lua) {
    lsk_lua_charge(lua, (uint64_t)lua_tointeger(lua, lua_upvalueindex(2)));
    return lsk_lua_pass_on(lua);
}

static int each_match(lua_State *lua) {
    const uint64_t cost = match_cost(lua, false);
    lsk_lua_pass_on(lua);
    lua_pushinteger(lua, (lua_Integer)cost);
    lua_pushcclosure(lua, next_match, 2);
    return 1;
}

static uint64_t span(lua_Integer first, lua_Integer last) {
    return last < first ? 0 : (uint64_t)last - (uint64_t)first;
}

static int shift(lua_State *lua) {
    if (lua_isinteger(lua, 2) || lua_isstring(lua, 2)) {
        lsk_lua_charge(lua, span(lua_tointeger(lua, 2), luaL_len(lua, 1)) / STEPS_PER_INSTRUCTION);
    }
    return lsk_lua_pass_on(lua);
}

static int insert(lua_State *lua) {
    return lua_gettop(lua) > 2 ? shift(lua) : lsk_lua_pass_on(lua);
}

static int move(lua_State *lua) {
    lsk_lua_charge(lua, span(luaL_checkinteger(lua, 2), luaL_checkinteger(lua, 3)));
    return lsk_lua_pass_on(lua);
}

static int concatenate(lua_State *lua) {
    lsk_lua_charge(lua,
                   span(luaL_optinteger(lua, 3, 1), luaL_optinteger(lua, 4, luaL_len(lua, 1))));
    return lsk_lua_pass_on(lua);
}

void lsk_lua_meter_library(lua_State *lua) {
    static const struct {
        const char *library;
        const char *name;
        lua_CFunction wrapper;
    } meters[] = {
        {NULL, "tonumber", linear},
        {LUA_STRLIBNAME, "byte", lsk_lua_pass_on},
        {LUA_STRLIBNAME, "pack", linear},
        {LUA_STRLIBNAME, "packsize", linear},
        {LUA_STRLIBNAME, "unpack", linear},
        {LUA_STRLIBNAME, "rep", repeat},
        {LUA_STRLIBNAME, "find", find},
        {LUA_STRLIBNAME, "match", match},
        {LUA_STRLIBNAME, "gsub", match},
        {LUA_STRLIBNAME, "gmatch", each_match},
        {LUA_TABLIBNAME, "insert", insert},
        {LUA_TABLIBNAME, "remove", shift},
        {LUA_TABLIBNAME, "move", move},
        {LUA_TABLIBNAME, "concat", concatenate},
        {LUA_TABLIBNAME, "unpack", lsk_lua_pass_on},
    };
    for (size_t index = 0; index < G_N_ELEMENTS(meters); index++) {
        lsk_lua_wrap(lua, meters[index].library, meters[index].name, meters[index].wrapper);
    }
}
