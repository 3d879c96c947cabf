/* `form` is bits 27-20 of an instruction. */
#include "mgba/gba/sprint.h"

enum {
    ALWAYS = 0xE,
    BX_MASK = 0x0FFFFFF0,
    BX = 0x012FFF10,
};

static LSK_INLINE uint32_t shift_by_immediate(const struct sprint *s, uint32_t instruction,
                                              uint32_t *carry) {
    const uint32_t value = s->r[bits(instruction, 0, 4)];
    const uint32_t amount = bits(instruction, 7, 5);
    if (bits(instruction, 5, 2) == SHIFT_LSL) {
        return shift(SHIFT_LSL, value, amount, carry);
    }
    if (bits(instruction, 5, 2) == SHIFT_ROR && amount == 0) {
        *carry = value & 1;
        return value >> 1 | s->carry << 31;
    }
    return shift(bits(instruction, 5, 2), value, amount == 0 ? 32 : amount, carry);
}

static LSK_INLINE uint32_t operate(struct sprint *s, uint32_t operation, bool sets_flags,
                                   uint32_t left, uint32_t right, uint32_t shifted_out) {
    enum {
        AND,
        EOR,
        SUB,
        RSB,
        ADD,
        ADC,
        SBC,
        RSC,
        TST,
        TEQ,
        CMP,
        CMN,
        ORR,
        MOV,
        BIC
    };
    uint32_t result = ~right;
    switch (operation) {
    case SUB:
    case CMP:
        return add(s, left, ~right, 1, sets_flags);
    case RSB:
        return add(s, right, ~left, 1, sets_flags);
    case ADD:
    case CMN:
        return add(s, left, right, 0, sets_flags);
    case ADC:
        return add(s, left, right, s->carry, sets_flags);
    case SBC:
        return add(s, left, ~right, s->carry, sets_flags);
    case RSC:
        return add(s, right, ~left, s->carry, sets_flags);
    case AND:
    case TST:
        result = left & right;
        break;
    case EOR:
    case TEQ:
        result = left ^ right;
        break;
    case ORR:
        result = left | right;
        break;
    case MOV:
        result = right;
        break;
    case BIC:
        result = left & ~right;
        break;
    default:
        break;
    }
    if (sets_flags) {
        s->carry = shifted_out;
        set_sign_and_zero(s, result);
    }
    return result;
}

static LSK_INLINE enum step process_data(struct sprint *s, uint32_t form, uint32_t instruction) {
    const bool sets_flags = bits(form, 0, 1) != 0;
    const bool only_tests = bits(form, 3, 2) == 2;
    const uint32_t target = bits(instruction, 12, 4);
    const uint32_t source = bits(instruction, 16, 4);
    if (target == ARM_PC || (only_tests && !sets_flags)) {
        return form == (BX >> 20) && (instruction & BX_MASK) == BX
                   ? exchange(s, s->r[bits(instruction, 0, 4)])
                   : STEP_DEFER;
    }
    uint32_t shifted_out = s->carry;
    uint32_t operand = 0;
    if (bits(form, 5, 1) != 0) {
        operand =
            shift(SHIFT_ROR, bits(instruction, 0, 8), 2 * bits(instruction, 8, 4), &shifted_out);
    } else if (bits(instruction, 4, 1) == 0) {
        operand = shift_by_immediate(s, instruction, &shifted_out);
    } else if (source != ARM_PC && bits(instruction, 0, 4) != ARM_PC) {
        operand = shift(bits(instruction, 5, 2), s->r[bits(instruction, 0, 4)],
                        s->r[bits(instruction, 8, 4)] & 0xFF, &shifted_out);
        s->spent++;
    } else {
        return STEP_DEFER;
    }
    /* mGBA's MULS takes its carry from the last shift. */
    s->cpu->shifterCarryOut = (int32_t)shifted_out;
    const uint32_t result =
        operate(s, bits(form, 1, 4), sets_flags, s->r[source], operand, shifted_out);
    if (!only_tests) {
        s->r[target] = result;
    }
    return STEP_DONE;
}

static LSK_INLINE enum step multiply(struct sprint *s, uint32_t form, uint32_t instruction) {
    const uint32_t high = bits(instruction, 16, 4);
    const uint32_t low = bits(instruction, 12, 4);
    const bool accumulates = bits(form, 1, 1) != 0;
    const bool is_long = bits(form, 2, 3) == 2 || bits(form, 2, 3) == 3;
    if (bits(form, 0, 1) != 0 || (form > 3 && !is_long) || high == ARM_PC || low == ARM_PC) {
        return STEP_DEFER;
    }
    const uint32_t left = s->r[bits(instruction, 0, 4)];
    const uint32_t right = s->r[bits(instruction, 8, 4)];
    const bool is_signed = !is_long || bits(form, 2, 1) != 0;
    spend_on_multiply(s, right, is_signed, accumulates + is_long);
    if (!is_long) {
        s->r[high] = left * right + (accumulates ? s->r[low] : 0);
        return STEP_DONE;
    }
    uint64_t product =
        is_signed ? (uint64_t)((int64_t)(int32_t)left * (int32_t)right) : (uint64_t)left * right;
    product += accumulates ? (uint64_t)s->r[high] << 32 | s->r[low] : 0;
    s->r[low] = (uint32_t)product;
    s->r[high] = (uint32_t)(product >> 32);
    return STEP_DONE;
}

static LSK_INLINE enum step transfer_one(struct sprint *s, uint32_t form, uint32_t instruction,
                                         enum access access, uint32_t size, uint32_t offset) {
    const bool before = bits(form, 4, 1) != 0;
    const bool writes_back = !before || bits(form, 1, 1) != 0;
    const uint32_t base = bits(instruction, 16, 4);
    const uint32_t named = bits(instruction, 12, 4);
    if ((!before && bits(form, 1, 1) != 0) || named == ARM_PC || (writes_back && base == ARM_PC)) {
        return STEP_DEFER;
    }
    const uint32_t moved = bits(form, 3, 1) != 0 ? s->r[base] + offset : s->r[base] - offset;
    const enum step step = transfer(s, access, size, before ? moved : s->r[base], &s->r[named]);
    if (step == STEP_DONE && writes_back && (access == ACCESS_STORE || base != named)) {
        s->r[base] = moved;
    }
    return step;
}

static LSK_INLINE enum step transfer_narrow(struct sprint *s, uint32_t form, uint32_t instruction) {
    enum {
        HALFWORD = 1,
        SIGNED_BYTE = 2
    };
    const uint32_t kind = bits(instruction, 5, 2);
    const uint32_t offset = bits(form, 2, 1) != 0
                                ? bits(instruction, 8, 4) << 4 | bits(instruction, 0, 4)
                                : s->r[bits(instruction, 0, 4)];
    if (bits(form, 0, 1) == 0) {
        return kind == HALFWORD ? transfer_one(s, form, instruction, ACCESS_STORE, 2, offset)
                                : STEP_DEFER;
    }
    if (kind == SIGNED_BYTE) {
        return transfer_one(s, form, instruction, ACCESS_LOAD_SIGNED, 1, offset);
    }
    return transfer_one(s, form, instruction, kind == HALFWORD ? ACCESS_LOAD : ACCESS_LOAD_SIGNED,
                        2, offset);
}

static LSK_INLINE enum step transfer_many(struct sprint *s, uint32_t form, uint32_t instruction) {
    const bool writes = bits(form, 0, 1) == 0;
    const bool upward = bits(form, 3, 1) != 0;
    const uint32_t base = bits(instruction, 16, 4);
    const uint32_t list = bits(instruction, 0, 16);
    const uint32_t size = 4 * count_registers(list);
    const uint32_t end = upward ? s->r[base] + size : s->r[base] - size;
    const uint32_t lowest = (upward ? s->r[base] : end) + (bits(form, 4, 1) == upward ? 4 : 0);
    const bool has_pc = bits(list, ARM_PC, 1) != 0;
    if (bits(form, 2, 1) != 0 || base == ARM_PC || (writes && has_pc) ||
        !transfer_block(s, writes, lowest, list, size / 4)) {
        return STEP_DEFER;
    }
    if (bits(form, 1, 1) != 0 && (writes || bits(list, base, 1) == 0)) {
        s->r[base] = end;
    }
    return has_pc ? jump(s, s->r[ARM_PC]) : STEP_DONE;
}

static LSK_INLINE enum step decode(struct sprint *s, uint32_t form, uint32_t instruction) {
    const enum access access = bits(form, 0, 1) != 0 ? ACCESS_LOAD : ACCESS_STORE;
    const uint32_t size = bits(form, 2, 1) != 0 ? 1 : 4;
    uint32_t unused_carry = 0;
    switch (form >> 5) {
    case 0:
        if ((instruction & 0x90) == 0x90) {
            return bits(instruction, 5, 2) == 0 ? multiply(s, form, instruction)
                                                : transfer_narrow(s, form, instruction);
        }
        return process_data(s, form, instruction);
    case 1:
        return process_data(s, form, instruction);
    case 2:
        return transfer_one(s, form, instruction, access, size, bits(instruction, 0, 12));
    case 3:
        return bits(instruction, 4, 1) != 0
                   ? STEP_DEFER
                   : transfer_one(s, form, instruction, access, size,
                                  shift_by_immediate(s, instruction, &unused_carry));
    case 4:
        return transfer_many(s, form, instruction);
    case 5:
        if (bits(form, 4, 1) == 0) {
            return branch(s, 4 * sign_extend(instruction, 24));
        }
        s->r[ARM_LR] = s->pc - WORD_SIZE_ARM;
        return jump(s, s->pc + 4 * sign_extend(instruction, 24));
    default:
        return STEP_DEFER;
    }
}

static LSK_INLINE enum step execute(struct sprint *s, uint32_t instruction) {
    if (instruction >> 28 != ALWAYS && !holds(s, instruction >> 28)) {
        return retire(s, STEP_DONE);
    }
    s->r[ARM_PC] = s->pc;
#define DECODE(form) retire(s, decode(s, form, instruction))
    LSK_RETURN_SPECIALISED(DECODE, instruction >> 20);
}

enum step lsk_gba_sprint_arm(struct lsk_gba *gba, uint32_t *deferred) {
    return sprint(gba, WORD_SIZE_ARM, deferred, execute);
}
