-- Labels for the `hardened` netcode: salted packets of twelve bytes, in a stream of bytes.
-- It names each byte by its place, and does not check signatures.

local function named(name, show)
    return function(byte) return name .. " " .. (show or tostring)(byte) end
end

local function always(text)
    return function() return text end
end

local pad = named("pad:", keys)
local DATA = { named("ack"), named("end"), named("checksum"), pad, pad, pad, pad }
local HELLO = {
    always("handshake"), named("version"), named("players"), named("delay"),
    always("nonce"), always("nonce"), always(nil),
}
local LAST_BYTE = 11

local function label_byte(byte, stream)
    if byte == 0xFE then
        return nil -- nothing to say
    elseif byte == 0xFF then
        return "open line"
    elseif byte >= 0xF0 then
        stream.salt, stream.place = (byte & 0x0F) << 4, 0
        return "sync"
    elseif not stream.place or stream.place == LAST_BYTE then
        return "stray byte"
    end
    byte = byte ~ stream.salt
    stream.place = stream.place + 1
    if stream.place == 1 then
        stream.layout = byte == 0x80 and HELLO or DATA
    end
    return (stream.layout[stream.place] or always("signature"))(byte)
end

function label(word, stream)
    local first = label_byte(word & 0xFF, stream)
    local second = stream.bits == 16 and label_byte(word >> 8, stream) or nil
    if first and second and first ~= second then
        return first .. ", " .. second
    end
    return first or second
end
