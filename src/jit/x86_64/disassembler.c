/* PrintAssembly, by Zydis. */
#include "jit/compilation.h"

#include <Zydis/Zydis.h>

void print_machine_code(FILE *output, const struct compilation *compilation, const void *address)
{
    const uint8_t *code = compilation->code;
    uint32_t offset = 0;
    ZydisDisassembledInstruction instruction;
    while (offset < compilation->instruction_size &&
           ZYAN_SUCCESS(ZydisDisassembleIntel(
               ZYDIS_MACHINE_MODE_LONG_64, (uintptr_t)address + offset, code + offset,
               compilation->instruction_size - offset, &instruction))) {
        fprintf(output, "  %p  %s\n", (const char *)address + offset, instruction.text);
        offset += instruction.info.length;
    }
    while (offset < compilation->code_size) {
        fprintf(output, "  %p  data", (const char *)address + offset);
        do
            fprintf(output, " %02x", code[offset++]);
        while (offset % 16 && offset < compilation->code_size);
        fputc('\n', output);
    }
}
