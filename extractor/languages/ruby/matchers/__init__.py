"""The ways to declare a class or module. A new one is a file here and a line below."""

from extractor.languages.ruby.matchers import (
    class_new,
    class_statement,
    data_define,
    module_new,
    module_statement,
    struct_new,
)

MATCHERS = {
    matcher.form: matcher
    for matcher in (
        class_statement.MATCHER,
        module_statement.MATCHER,
        class_new.MATCHER,
        module_new.MATCHER,
        data_define.MATCHER,
        struct_new.MATCHER,
    )
}
