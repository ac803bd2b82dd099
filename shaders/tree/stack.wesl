// A word for each level of a tree but the deepest. The words shift at every push and pop, because an array that is
// indexed at run time becomes a ladder of branches on some GPUs and goes to memory on others.

// Zeros lie below the last word that was pushed.
struct Stack {
  top: u32,
  upper: vec4u,
  lower: vec4u,
  bottom: vec2u,
}

fn pushed(stack: Stack, word: u32) -> Stack {
  return Stack(word, vec4u(stack.top, stack.upper.xyz), vec4u(stack.upper.w, stack.lower.xyz), vec2u(stack.lower.w, stack.bottom.x));
}

fn popped(stack: Stack) -> Stack {
  return Stack(stack.upper.x, vec4u(stack.upper.yzw, stack.lower.x), vec4u(stack.lower.yzw, stack.bottom.x), vec2u(stack.bottom.y, 0u));
}
