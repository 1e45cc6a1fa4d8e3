/* From the text of PTX to instructions. */
#define _DEFAULT_SOURCE
#include "machine.h"

#include <ctype.h>
#include <stdio.h>

static const char *const opcode_names[OPCODES] = {
    "add", "sub", "mul",  "mad", "neg", "min",  "max",  "and", "or", "xor", "not", "shl",
    "shr", "bfe", "prmt", "mov", "cvt", "selp", "setp", "ld",  "st", "bra", "bar", "ret"};
static const char *const modifier_names[MODIFIERS] = {"",      "lo",     "hi",     "wide", "eq",
                                                      "ne",    "lt",     "le",     "gt",   "ge",
                                                      "param", "global", "shared", "uni",  "sync"};
static const char *const class_names[] = {"%p", "%rs", "%r", "%rd"};
enum { CLASSES = 4, LABELS = 1024, MOST_INSTRUCTIONS = 4096 };

typedef struct parser {
    kernel *kernel;
    int first_register[CLASSES];
    int labels[LABELS];
} parser;

static int index_in(const char *const *names, int count, const char *word, size_t length) {
    for (int index = 0; index < count; index++)
        if (strlen(names[index]) == length && strncmp(names[index], word, length) == 0)
            return index;
    return -1;
}

static int register_class(const char *word) {
    const int found = index_in(class_names, CLASSES, word, strcspn(word, "0123456789<"));
    if (found < 0) fault("no such register: %s", word);
    return found < 0 ? 0 : found;
}

static long number_after(const char *text, int mark) {
    const char *at = strrchr(text, mark);
    return at != NULL ? strtol(at + 1, NULL, 10) : 0;
}

/* A kernel has one parameter and one shared array, so their names both stand for address 0. A
 * label's constant is its number, until the kernel ends. */
static operand parse_operand(const parser *state, const char *word) {
    operand result = {ZERO_REGISTER, (uint64_t)number_after(word, '+')};
    if (strcmp(word, "%tid.x") == 0)
        result.reg = THREAD_REGISTER;
    else if (strcmp(word, "%ctaid.x") == 0)
        result.reg = BLOCK_REGISTER;
    else if (word[0] == '%')
        result.reg = state->first_register[register_class(word)] +
                     (int)strtol(word + strcspn(word, "0123456789"), NULL, 10);
    else if (strncmp(word, "LBB", 3) == 0)
        result.constant = (uint64_t)number_after(word, '_') % LABELS;
    else if (isdigit((unsigned char)word[0]) || word[0] == '-')
        result.constant = strtoull(word, NULL, 0);
    return result;
}

static void parse_suffix(instruction *code, const char *word) {
    const int found = index_in(modifier_names, MODIFIERS, word, strlen(word));
    type *next_type = code->type.bits == 0 ? &code->type : &code->from;
    if (found > 0 && code->modifier == PLAIN)
        code->modifier = (modifier)found;
    else if (strcmp(word, "pred") == 0)
        next_type->bits = 1;
    else if (word[0] == 'v' && isdigit((unsigned char)word[1]))
        code->vector = word[1] - '0';
    else if (strchr("bsu", word[0]) != NULL && isdigit((unsigned char)word[1]))
        *next_type = (type){(int)strtol(word + 1, NULL, 10), word[0] == 's'};
    else
        fault("cannot interpret .%s in: %s", word, code->text);
}

static void parse_instruction(parser *state, const char *text) {
    if (state->kernel->count == MOST_INSTRUCTIONS) abort();
    instruction *code = &state->kernel->code[state->kernel->count++];
    char copy[256], *rest = NULL, *suffixes = NULL;
    snprintf(copy, sizeof copy, "%s", text);
    *code = (instruction){.vector = 1, .text = text};
    char *word = strtok_r(copy, " ", &rest);
    if (word[0] == '@') {
        code->negated = word[1] == '!';
        code->guard = parse_operand(state, word + 1 + code->negated).reg;
        word = strtok_r(NULL, " ", &rest);
    }
    word = strtok_r(word, ".", &suffixes);
    const int found = index_in(opcode_names, OPCODES, word, strlen(word));
    if (found < 0 || (strchr(text, '{') != NULL && found != LD && found != ST))
        fault("cannot interpret: %s", text);
    code->opcode = found < 0 ? RET : (opcode)found;
    while ((word = strtok_r(NULL, ".", &suffixes)) != NULL) parse_suffix(code, word);
    for (int count = 0; count < 5 && (word = strtok_r(NULL, ",{}[]", &rest)) != NULL; count++)
        code->operands[count] = parse_operand(state, word);
}

static void parse_directive(parser *state, char *text) {
    kernel *current = state->kernel;
    if (strstr(text, ".entry ") != NULL) {
        state->kernel = zeroed(sizeof *current);
        *state->kernel = (kernel){.next = current,
                                  .name = strrchr(text, ' ') + 1,
                                  .registers = FIRST_REGISTER,
                                  .code = zeroed(MOST_INSTRUCTIONS * sizeof(instruction))};
        text[strcspn(text, "(")] = '\0';
    } else if (current == NULL || strncmp(text, ".pragma", 7) == 0 ||
               strncmp(text, ".minnctapersm", 13) == 0) {
        return;
    } else if (strncmp(text, ".param", 6) == 0 && current->parameter_bytes == 0) {
        current->parameter_bytes = (size_t)number_after(text, '[');
    } else if (strncmp(text, ".shared", 7) == 0 && current->shared_bytes == 0) {
        current->shared_bytes = (size_t)number_after(text, '[');
    } else if (strncmp(text, ".maxntid", 8) == 0) {
        current->threads = (int)number_after(text, ' ');
    } else if (strncmp(text, ".reg", 4) == 0) {
        state->first_register[register_class(strchr(text, '%'))] = current->registers;
        current->registers += (int)number_after(text, '<');
    } else {
        fault("cannot interpret: %s", text);
    }
}

static void resolve_labels(const parser *state) {
    for (instruction *code = state->kernel->code; code->text != NULL; code++)
        if (code->opcode == BRA)
            code->operands[0].constant = (uint64_t)state->labels[code->operands[0].constant];
}

kernel *parse_ptx(char *text) {
    parser state = {NULL, {0}, {0}};
    char *rest = NULL;
    for (char *line = strtok_r(text, ";\n", &rest); line; line = strtok_r(NULL, ";\n", &rest)) {
        if (line[0] == '.')
            parse_directive(&state, line);
        else if (state.kernel == NULL)
            fault("outside a kernel: %s", line);
        else if (line[strlen(line) - 1] == ':')
            state.labels[parse_operand(&state, line).constant] = state.kernel->count;
        else if (line[0] == '}')
            resolve_labels(&state);
        else if (line[0] != '{' && line[0] != ')')
            parse_instruction(&state, line);
    }
    return state.kernel;
}
