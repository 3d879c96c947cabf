-- Labels for Cable Clash's `classic` netcode: one byte each way for each tick.

local SYNC = { [0xE9] = "sync", [0xEA] = "sync: answer", [0xF0] = "sync: go", [0xFA] = "sync: going" }

-- 54 answers a call, but in play it is Select+Right+Up.
local playing = false

function label(word, stream)
    if SYNC[word] then
        playing = true
        return SYNC[word]
    elseif word == 0x75 then
        playing = false
        return "handshake"
    elseif word == 0xFF then
        return playing and "pad: all keys (open line)" or "no answer"
    elseif word == 0x54 and not playing then
        return "handshake: answer"
    end
    return "pad: " .. keys(word)
end
