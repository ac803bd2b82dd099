// A word for each level of a tree but the deepest. The words shift at every push and pop, because an array that is
// indexed at run time becomes a ladder of branches on some GPUs and goes to memory on others.

@if(STORED_STACKS)
import package::generated::{RECORD_WORDS, STACK_LEVELS};
@if(STORED_STACKS)
import package::queries::job::{output, params};

// Zeros lie below the last word that was pushed.
@if(!STORED_STACKS)
struct Stack {
  top: u32,
  upper: vec4u,
  lower: vec4u,
  bottom: vec2u,
}

// `which` tells a thread's stacks apart.
@if(!STORED_STACKS)
fn emptyStack(which: u32) -> Stack {
  return Stack();
}

@if(!STORED_STACKS)
fn pushed(stack: Stack, word: u32) -> Stack {
  return Stack(word, vec4u(stack.top, stack.upper.xyz), vec4u(stack.upper.w, stack.lower.xyz), vec2u(stack.lower.w, stack.bottom.x));
}

@if(!STORED_STACKS)
fn popped(stack: Stack) -> Stack {
  return Stack(stack.upper.x, vec4u(stack.upper.yzw, stack.lower.x), vec4u(stack.lower.yzw, stack.bottom.x), vec2u(stack.bottom.y, 0u));
}

// A kernel that is short of registers keeps all but the top in the output buffer, after the records. Neighbouring
// threads' words lie side by side. No word that is pushed may be 0.
@if(STORED_STACKS)
struct Stack {
  top: u32,
  next: u32,
}

// The kernel sets it.
@if(STORED_STACKS)
var<private> stackOwner: u32;

@if(STORED_STACKS)
fn threadCount() -> u32 {
  return params.end - params.first;
}

@if(STORED_STACKS)
fn emptyStack(which: u32) -> Stack {
  return Stack(0u, RECORD_WORDS * params.recordCapacity + which * STACK_LEVELS * threadCount() + stackOwner);
}

@if(STORED_STACKS)
fn pushed(stack: Stack, word: u32) -> Stack {
  output.words[stack.next] = stack.top;
  return Stack(word, stack.next + threadCount());
}

@if(STORED_STACKS)
fn popped(stack: Stack) -> Stack {
  if (stack.top == 0u) {
    return stack;
  }
  let last = stack.next - threadCount();
  return Stack(output.words[last], last);
}
