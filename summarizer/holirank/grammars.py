"""The languages that the island parser knows. One more takes a tree-sitter wheel and a row of `GRAMMARS`.

Each query captures `@construct` (a piece of syntax that prose does not form by chance), `@type`, `@invocation`, and
`@name` for any identifier. `@other` marks an identifier that is none of these, such as a method being declared.
"""

from dataclasses import dataclass
from functools import cached_property
from importlib import import_module

from tree_sitter import Language, Query


@dataclass
class Grammar:
    name: str
    """The wheel is `tree-sitter-NAME`."""
    patterns: str
    ending: str = "\n;"
    """What completes a last statement, which people leave open."""

    @cached_property
    def language(self) -> Language:
        return Language(import_module(f"tree_sitter_{self.name}").language())

    @cached_property
    def query(self) -> Query:
        return Query(self.language, f"{self.patterns} (identifier) @name (ERROR) @error (MISSING) @error")


_JAVA = """
[(method_invocation) (object_creation_expression) (assignment_expression) (method_declaration) (class_declaration)
 (interface_declaration) (import_declaration) (generic_type) (variable_declarator value: (_))] @construct
(local_variable_declaration type: [(integral_type) (floating_point_type) (boolean_type)]) @construct
((local_variable_declaration type: (type_identifier) @type) @construct (#match? @type "^[A-Z]"))
[(type_identifier) (integral_type) (floating_point_type) (boolean_type)] @type
(method_invocation name: (identifier) @invocation)
(method_declaration name: (identifier) @other)
(scoped_identifier scope: (identifier) @other)
"""
_PYTHON = """
[(call) (assignment right: (_)) (function_definition) (class_definition) (import_statement) (import_from_statement)]
  @construct
(type (identifier) @type)
(call function: [(identifier) @invocation (attribute attribute: (identifier) @invocation)])
(function_definition name: (identifier) @other)
"""
_C = """
[(call_expression) (assignment_expression) (init_declarator) (function_declarator) (field_expression)
 (struct_specifier) (preproc_include) (preproc_def) (declaration type: (primitive_type))] @construct
[(type_identifier) (primitive_type)] @type
(field_identifier) @name
(call_expression function: [(identifier) @invocation (field_expression field: (field_identifier) @invocation)])
(function_declarator declarator: [(identifier) (field_identifier)] @other)
"""
_CPP = f"""{_C}
[(qualified_identifier) (template_type) (template_function) (class_specifier) (new_expression)] @construct
((namespace_identifier) @type (#match? @type "^[A-Z]"))
(call_expression function: [
  (template_function name: (identifier) @invocation)
  (qualified_identifier name: [
    (identifier) @invocation
    (template_function name: (identifier) @invocation)
    (qualified_identifier name: (identifier) @invocation)])])
(function_declarator declarator: (qualified_identifier name: (identifier) @other))
"""
_JAVASCRIPT = """
[(call_expression) (new_expression) (assignment_expression) (variable_declarator value: (_)) (function_declaration)
 (arrow_function) (class_declaration) (import_statement)] @construct
[(property_identifier) (shorthand_property_identifier) (shorthand_property_identifier_pattern)] @name
(new_expression constructor: (identifier) @type)
(call_expression function: [(identifier) @invocation (member_expression property: (property_identifier) @invocation)])
(function_declaration name: (identifier) @other)
(method_definition name: (property_identifier) @other)
"""

# The first grammar that reads a snippet without an error wins. Java would take `const x = 1` and `var x = 1` for
# declarations of a type, and C would take `a::b()` for a label, so each comes after the language that they belong to.
GRAMMARS = (
    Grammar("python", _PYTHON, ending="\n"),
    Grammar("javascript", _JAVASCRIPT),
    Grammar("java", _JAVA),
    Grammar("cpp", _CPP),
    Grammar("c", _C),
)
