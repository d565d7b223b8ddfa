"""The pass over a module's code, which writes down its calls, uses and reads of members.

`semantics` follows the statements and evaluates the expressions. This package watches it do so, and
decides nothing: `recorder` turns what is touched into records, and `walk` says whose they are.
"""
