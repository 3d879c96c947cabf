/* The parts of the sandbox's standard library that are not Lua's own. */
#ifndef LSK_LUA_LIBRARY_H
#define LSK_LUA_LIBRARY_H

#include "lua/sandbox.h"

void lsk_lua_open_library(lua_State *lua, uint64_t seed);

/* Makes the functions of `string`, `table` and the base library pay for the work that they do. */
void lsk_lua_meter_library(lua_State *lua);

/* Replaces `library.name` by `wrapper`, which gets the original as its first upvalue. */
void lsk_lua_wrap(lua_State *lua, const char *library, const char *name, lua_CFunction wrapper);
/* Ends a wrapper: calls the original with the arguments as they stand. */
int lsk_lua_pass_on(lua_State *lua);

int lsk_lua_pcall(lua_State *lua);
int lsk_lua_pairs(lua_State *lua);
int lsk_lua_next(lua_State *lua);
int lsk_lua_sort(lua_State *lua);

#endif
