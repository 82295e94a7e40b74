/* See forced_exception.h. */
#include "vm/forced_exception.h"
#include "vm/exception.h"
#include "vm/mm/local_heap.h"
#include "vm/parking.h"
#include "vm/safepoint.h"
#include "vm/well_known.h"
#include <Zydis/Zydis.h>

void thread_force_exception(struct thread *thread, handle peer, handle throwable)
{
    world_stop(thread);
    struct thread *target = thread_of_peer(*peer);
    if (target) {
        local_heap_note_escape(thread, *throwable);
        target->forced_exception = *throwable;
    }
    if (target && target != thread) {
        FIELD(bool, *peer, offsets.thread_interrupted) = true;
        thread_wake(target, WAKE_INTERRUPT | WAKE_PERMIT);
    }
    world_resume(thread);
}

/* Compiled code may rely on the range of what a load gives, and zero is in every range. */
static void clear_result(greg_t *registers, const ZydisDecodedOperand *operand)
{
    static const int places[] = {REG_RAX, REG_RCX, REG_RDX, REG_RBX, REG_RSP, REG_RBP,
                                 REG_RSI, REG_RDI, REG_R8,  REG_R9,  REG_R10, REG_R11,
                                 REG_R12, REG_R13, REG_R14, REG_R15};
    if (operand->type != ZYDIS_OPERAND_TYPE_REGISTER ||
        !(operand->actions & ZYDIS_OPERAND_ACTION_MASK_WRITE))
        return;
    ZydisRegister whole =
        ZydisRegisterGetLargestEnclosing(ZYDIS_MACHINE_MODE_LONG_64, operand->reg.value);
    if (whole >= ZYDIS_REGISTER_RAX && whole <= ZYDIS_REGISTER_R15)
        registers[places[whole - ZYDIS_REGISTER_RAX]] = 0;
}

bool thread_survive_memory_fault(struct thread *thread, void *context)
{
    greg_t *registers = ((ucontext_t *)context)->uc_mcontext.gregs;
    ZydisDecoder decoder;
    ZydisDecodedInstruction access;
    ZydisDecodedOperand operands[ZYDIS_MAX_OPERAND_COUNT];
    ZydisDecoderInit(&decoder, ZYDIS_MACHINE_MODE_LONG_64, ZYDIS_STACK_WIDTH_64);
    if (!ZYAN_SUCCESS(ZydisDecoderDecodeFull(&decoder, (void *)registers[REG_RIP],
                                             ZYDIS_MAX_INSTRUCTION_LENGTH, &access, operands)))
        return false;
    clear_result(registers, &operands[0]);
    registers[REG_RIP] += access.length;
    thread->has_memory_fault = true;
    poll_limit_update(thread);
    return true;
}

void throw_forced_exception(struct thread *thread)
{
    struct object *forced = thread->forced_exception;
    thread->forced_exception = NULL;
    thread->has_memory_fault = false;
    poll_limit_update(thread);
    if (forced)
        thread->exception = forced;
    else
        throw_new(thread, "java/lang/InternalError",
                  "a fault occurred in an unsafe memory access operation");
}
