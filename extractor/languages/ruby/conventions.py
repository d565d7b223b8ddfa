"""What rules and references must know of Ruby."""

from extractor.model.conventions import Conventions

_OF_OBJECT = """
    __id__ __send__ class clone define_singleton_method dup enum_for eql? equal? extend freeze
    frozen? hash initialize inspect instance_eval instance_exec instance_of? instance_variable_get
    instance_variable_set instance_variables is_a? itself kind_of? method methods nil? object_id
    public_send respond_to? send singleton_class tap then to_enum to_s
"""
_OF_CLASS = """
    allocate ancestors class_eval const_defined? const_get const_set constants define_method include
    include? instance_method instance_methods method_defined? name new prepend subclasses superclass
"""
_UNIVERSAL = frozenset((_OF_OBJECT + _OF_CLASS).split())

CONVENTIONS = Conventions(
    imports_what_it_uses=False,
    calls_are_recorded=False,
    catch_keyword="rescue",
    missing_member_error="NoMethodError",
    module_files=("{}.rb", "{}.so", "{}.bundle"),
    module_members=_UNIVERSAL,
    class_members=_UNIVERSAL,
    catch_alls=frozenset({"method_missing", "const_missing"}),
    constructors=frozenset({"initialize"}),
)
