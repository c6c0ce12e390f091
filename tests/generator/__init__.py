"""Random coarray programs, each made from a seed, and a serial model of what they print.

Every piece of a program is made together with its meaning: a function that does the same to the
model's memory. The modules depend on each other in this order: entities, memory, procedures,
references, expressions, statements, variables, program, support, runner.
"""
