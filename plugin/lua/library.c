/* What a script may call. Metatables are left out: finalisers run outside any budget, and weak
 * tables show when the collector ran. */
#include "lua/library.h"

#include <lualib.h>

static const char *const KEPT_GLOBALS[] = {"assert",   "error",    "ipairs", "select",
                                           "tonumber", "tostring", "type",   "math",
                                           "string",   "table",    NULL};

void lsk_lua_wrap(lua_State *lua, const char *library, const char *name, lua_CFunction wrapper) {
    if (library != NULL) {
        lua_getglobal(lua, library);
    } else {
        lua_pushglobaltable(lua);
    }
    lua_getfield(lua, -1, name);
    lua_pushcclosure(lua, wrapper, 1);
    lua_setfield(lua, -2, name);
    lua_pop(lua, 1);
}

int lsk_lua_pass_on(lua_State *lua) {
    lua_pushvalue(lua, lua_upvalueindex(1));
    lua_insert(lua, 1);
    lua_call(lua, lua_gettop(lua) - 1, LUA_MULTRET);
    lsk_lua_charge(lua, (uint64_t)lua_gettop(lua));
    return lua_gettop(lua);
}

/* Lua would show such a value by its address. */
static void hide_address(lua_State *lua, int index) {
    if (lua_type(lua, index) >= LUA_TTABLE) {
        lua_pushstring(lua, luaL_typename(lua, index));
        lua_replace(lua, index);
    }
}

static int to_string(lua_State *lua) {
    hide_address(lua, 1);
    return lsk_lua_pass_on(lua);
}

static int format(lua_State *lua) {
    size_t length = 0;
    const char *text = luaL_checklstring(lua, 1, &length);
    lsk_lua_charge(lua, length);
    for (size_t at = 0; at < length; at++) {
        if (text[at] == '%') {
            at += 1 + strspn(text + at + 1, "-+ #.0123456789");
            luaL_argcheck(lua, text[at] != 'p', 1, "%p would show an address");
        }
    }
    for (int index = 2; index <= lua_gettop(lua); index++) {
        hide_address(lua, index);
    }
    return lsk_lua_pass_on(lua);
}

/* With no argument, Lua would take the clock. */
static int random_seed(lua_State *lua) {
    luaL_checknumber(lua, 1);
    return lsk_lua_pass_on(lua);
}

static void drop_other_globals(lua_State *lua) {
    lua_pushglobaltable(lua);
    for (lua_pushnil(lua); lua_next(lua, -2) != 0; lua_pop(lua, 1)) {
        if (!g_strv_contains(KEPT_GLOBALS, lua_tostring(lua, -2))) {
            lua_pushnil(lua);
            lua_setglobal(lua, lua_tostring(lua, -3));
        }
    }
    lua_getfield(lua, -1, LUA_STRLIBNAME);
    lua_pushnil(lua);
    lua_setfield(lua, -2, "dump");
    lua_pop(lua, 2);
}

void lsk_lua_open_library(lua_State *lua, uint64_t seed) {
    luaL_requiref(lua, LUA_GNAME, luaopen_base, true);
    luaL_requiref(lua, LUA_STRLIBNAME, luaopen_string, true);
    luaL_requiref(lua, LUA_TABLIBNAME, luaopen_table, true);
    luaL_requiref(lua, LUA_MATHLIBNAME, luaopen_math, true);
    lua_getfield(lua, -1, "randomseed");
    lua_pushinteger(lua, (lua_Integer)seed);
    lua_call(lua, 1, 0);
    lua_settop(lua, 0);

    drop_other_globals(lua);
    lua_register(lua, "pcall", lsk_lua_pcall);
    lua_register(lua, "pairs", lsk_lua_pairs);
    lua_register(lua, "next", lsk_lua_next);
    lsk_lua_wrap(lua, NULL, "tostring", to_string);
    lsk_lua_wrap(lua, LUA_STRLIBNAME, "format", format);
    lsk_lua_wrap(lua, LUA_MATHLIBNAME, "randomseed", random_seed);
    lsk_lua_wrap(lua, LUA_TABLIBNAME, "sort", lsk_lua_sort);
    lsk_lua_meter_library(lua);
}
