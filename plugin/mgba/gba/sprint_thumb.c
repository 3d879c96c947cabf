#include "mgba/gba/sprint.h"

enum {
    AND,
    EOR,
    LSL,
    LSR,
    ASR,
    ADC,
    SBC,
    ROR,
    TST,
    NEG,
    CMP,
    CMN,
    ORR,
    MUL,
    BIC
};

static LSK_INLINE enum step shift_or_add(struct sprint *s, uint32_t top, uint32_t instruction) {
    uint32_t *result = &s->r[bits(instruction, 0, 3)];
    const uint32_t source = s->r[bits(instruction, 3, 3)];
    const enum shift kind = bits(top, 3, 2);
    if (kind != SHIFT_ROR) {
        const uint32_t amount = bits(instruction, 6, 5);
        *result = set_sign_and_zero(
            s, shift(kind, source, amount == 0 && kind != SHIFT_LSL ? 32 : amount, &s->carry));
        return STEP_DONE;
    }
    const uint32_t field = bits(instruction, 6, 3);
    const uint32_t operand = bits(top, 2, 1) != 0 ? field : s->r[field];
    const uint32_t subtracts = bits(top, 1, 1);
    *result = add(s, source, operand ^ -subtracts, subtracts, true);
    return STEP_DONE;
}

static LSK_INLINE enum step with_immediate(struct sprint *s, uint32_t top, uint32_t immediate) {
    uint32_t *target = &s->r[bits(top, 0, 3)];
    switch (bits(top, 3, 2)) {
    case 0:
        *target = set_sign_and_zero(s, immediate);
        break;
    case 1:
        add(s, *target, ~immediate, 1, true);
        break;
    case 2:
        *target = add(s, *target, immediate, 0, true);
        break;
    default:
        *target = add(s, *target, ~immediate, 1, true);
        break;
    }
    return STEP_DONE;
}

static LSK_INLINE uint32_t shift_by_register(struct sprint *s, enum shift kind, uint32_t value,
                                             uint32_t amount) {
    s->spent++;
    return set_sign_and_zero(s, shift(kind, value, amount & 0xFF, &s->carry));
}

/* Returns the new value of the left operand. */
static LSK_INLINE uint32_t operate(struct sprint *s, uint32_t operation, uint32_t left,
                                   uint32_t right) {
    switch (operation) {
    case AND:
        return set_sign_and_zero(s, left & right);
    case EOR:
        return set_sign_and_zero(s, left ^ right);
    case LSL:
        return shift_by_register(s, SHIFT_LSL, left, right);
    case LSR:
        return shift_by_register(s, SHIFT_LSR, left, right);
    case ASR:
        return shift_by_register(s, SHIFT_ASR, left, right);
    case ADC:
        return add(s, left, right, s->carry, true);
    case SBC:
        return add(s, left, ~right, s->carry, true);
    case ROR:
        return shift_by_register(s, SHIFT_ROR, left, right);
    case TST:
        set_sign_and_zero(s, left & right);
        return left;
    case NEG:
        return add(s, 0, ~right, 1, true);
    case CMP:
        add(s, left, ~right, 1, true);
        return left;
    case CMN:
        add(s, left, right, 0, true);
        return left;
    case ORR:
        return set_sign_and_zero(s, left | right);
    case MUL:
        spend_on_multiply(s, left, true, 0);
        return set_sign_and_zero(s, left * right);
    case BIC:
        return set_sign_and_zero(s, left & ~right);
    default:
        return set_sign_and_zero(s, ~right);
    }
}

static LSK_INLINE enum step with_high_registers(struct sprint *s, uint32_t operation,
                                                uint32_t instruction) {
    enum {
        HIGH_ADD,
        HIGH_CMP,
        HIGH_MOV,
        HIGH_BX
    };
    s->r[ARM_PC] = s->pc;
    const uint32_t target = bits(instruction, 0, 3) | bits(instruction, 7, 1) << 3;
    const uint32_t source = s->r[bits(instruction, 3, 4)];
    if (operation == HIGH_BX) {
        return bits(instruction, 7, 1) == 0 && bits(instruction, 3, 4) != ARM_PC
                   ? exchange(s, source)
                   : STEP_DEFER;
    }
    if (operation == HIGH_CMP) {
        add(s, s->r[target], ~source, 1, true);
        return STEP_DONE;
    }
    s->r[target] = operation == HIGH_ADD ? s->r[target] + source : source;
    return target == ARM_PC ? jump(s, s->r[target]) : STEP_DONE;
}

static LSK_INLINE enum step transfer_indexed(struct sprint *s, uint32_t top, uint32_t instruction) {
    static const struct {
        enum access access;
        uint32_t size;
    } forms[] = {{ACCESS_STORE, 4}, {ACCESS_STORE, 2}, {ACCESS_STORE, 1}, {ACCESS_LOAD_SIGNED, 1},
                 {ACCESS_LOAD, 4},  {ACCESS_LOAD, 2},  {ACCESS_LOAD, 1},  {ACCESS_LOAD_SIGNED, 2}};
    const uint32_t form = bits(top, 1, 3);
    return transfer(s, forms[form].access, forms[form].size,
                    s->r[bits(instruction, 3, 3)] + s->r[bits(instruction, 6, 3)],
                    &s->r[bits(instruction, 0, 3)]);
}

static LSK_INLINE enum step transfer_at_offset(struct sprint *s, enum access access, uint32_t size,
                                               uint32_t instruction) {
    return transfer(s, access, size, s->r[bits(instruction, 3, 3)] + size * bits(instruction, 6, 5),
                    &s->r[bits(instruction, 0, 3)]);
}

static LSK_INLINE enum step with_stack(struct sprint *s, uint32_t form, uint32_t low) {
    enum {
        ADJUST = 0x0,
        PUSH = 0x4,
        POP = 0xC
    };
    uint32_t *sp = &s->r[ARM_SP];
    if (form == ADJUST) {
        *sp += bits(low, 7, 1) != 0 ? 0 - 4 * bits(low, 0, 7) : 4 * low;
        return STEP_DONE;
    }
    const uint32_t with_link = form % 2;
    const uint32_t count = count_registers(low) + with_link;
    if (form - with_link == PUSH &&
        transfer_block(s, true, *sp - 4 * count, low | with_link << ARM_LR, count)) {
        *sp -= 4 * count;
        return STEP_DONE;
    }
    if (form - with_link == POP &&
        transfer_block(s, false, *sp, low | with_link << ARM_PC, count)) {
        *sp += 4 * count;
        return with_link != 0 ? jump(s, s->r[ARM_PC]) : STEP_DONE;
    }
    return STEP_DEFER;
}

static LSK_INLINE enum step transfer_many(struct sprint *s, bool writes, uint32_t base,
                                          uint32_t list) {
    const uint32_t count = count_registers(list);
    const uint32_t address = s->r[base];
    if (!transfer_block(s, writes, address, list, count)) {
        return STEP_DEFER;
    }
    if (writes || bits(list, base, 1) == 0) {
        s->r[base] = address + 4 * count;
    }
    return STEP_DONE;
}

/* A call is two instructions: the first leaves the upper bits of the target in LR. */
static LSK_INLINE enum step call(struct sprint *s, bool is_second, uint32_t offset) {
    if (!is_second) {
        s->r[ARM_LR] = s->pc + (sign_extend(offset, 11) << 12);
        return STEP_DONE;
    }
    const uint32_t target = s->r[ARM_LR] + 2 * offset;
    s->r[ARM_LR] = s->pc - 1;
    return jump(s, target);
}

static LSK_INLINE enum step with_registers(struct sprint *s, uint32_t top, uint32_t instruction) {
    if (bits(top, 2, 1) != 0) {
        return with_high_registers(s, bits(top, 0, 2), instruction);
    }
    uint32_t *left = &s->r[bits(instruction, 0, 3)];
    const uint32_t right = s->r[bits(instruction, 3, 3)];
    const uint32_t operation = bits(top, 0, 2) << 2 | bits(instruction, 6, 2);
    if (operation == NEG && right == 1U << 31) {
        return STEP_DEFER; /* it overflows in mGBA's C, so the flags depend on who compiled that */
    }
    *left = operate(s, operation, *left, right);
    return STEP_DONE;
}

static LSK_INLINE enum step decode(struct sprint *s, uint32_t top, uint32_t instruction) {
    const uint32_t low = bits(instruction, 0, 8);
    const bool second_form = bits(top, 3, 1) != 0;
    const enum access access = second_form ? ACCESS_LOAD : ACCESS_STORE;
    uint32_t *named = &s->r[bits(top, 0, 3)];
    switch (top >> 4) {
    case 0x0:
    case 0x1:
        return shift_or_add(s, top, instruction);
    case 0x2:
    case 0x3:
        return with_immediate(s, top, low);
    case 0x4:
        return second_form ? transfer(s, ACCESS_LOAD, 4, (s->pc & ~3U) + 4 * low, named)
                           : with_registers(s, top, instruction);
    case 0x5:
        return transfer_indexed(s, top, instruction);
    case 0x6:
        return transfer_at_offset(s, access, 4, instruction);
    case 0x7:
        return transfer_at_offset(s, access, 1, instruction);
    case 0x8:
        return transfer_at_offset(s, access, 2, instruction);
    case 0x9:
        return transfer(s, access, 4, s->r[ARM_SP] + 4 * low, named);
    case 0xA:
        *named = (second_form ? s->r[ARM_SP] : s->pc & ~3U) + 4 * low;
        return STEP_DONE;
    case 0xB:
        return with_stack(s, bits(top, 0, 4), low);
    case 0xC:
        return transfer_many(s, !second_form, bits(top, 0, 3), low);
    case 0xD:
        if (top >= 0xDE) {
            return STEP_DEFER;
        }
        return holds(s, bits(top, 0, 4)) ? branch(s, 2 * sign_extend(low, 8)) : STEP_DONE;
    case 0xE:
        return second_form ? STEP_DEFER : branch(s, 2 * sign_extend(instruction, 11));
    default:
        return call(s, second_form, bits(instruction, 0, 11));
    }
}

static LSK_INLINE enum step execute(struct sprint *s, uint32_t instruction) {
#define DECODE(top) retire(s, decode(s, top, instruction))
    LSK_RETURN_SPECIALISED(DECODE, instruction >> 8);
}

enum step lsk_gba_sprint_thumb(struct lsk_gba *gba, uint32_t *deferred) {
    return sprint(gba, WORD_SIZE_THUMB, deferred, execute);
}
