-- Labels for Cable Clash's `messages` netcode: four bits of type over twelve of payload.

local MESSAGES = {
    function(tick) return "tick " .. tick end,
    function(byte) return "pad: " .. keys(byte) end,
    function(byte) return ("handshake: hello %02X"):format(byte) end,
    function(byte) return ("handshake: echo %02X"):format(byte) end,
    function() return "sync" end,
}

function label(word)
    if word == 0x0000 then
        return nil -- nothing to send
    elseif word == 0xFFFF then
        return "nobody there"
    end
    local describe = MESSAGES[word >> 12]
    return describe and describe(word & 0xFFF) or "unknown message"
end
