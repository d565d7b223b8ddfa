"""Which statements only reopen what a gem defines.

require "sinatra/base"
module Sinatra
  class Base      # In lib/shop/patches.rb: the gem's class, whose superclass is unknown.
"""

from extractor.languages.ruby.resolving.constants import Constant, Constants
from extractor.languages.ruby.resolving.program import Place, plain

# An application loads these without a `require` of its own.
_RAILS = frozenset(
    """ActionCable ActionController ActionDispatch ActionMailbox ActionMailer ActionText ActionView
    ActiveJob ActiveModel ActiveRecord ActiveStorage ActiveSupport Rails""".split()  # noqa: SIM905
)
_PATCH_FOLDERS = {"coreext", "coreextensions", "patches", "monkeypatches"}


def mark_reopened(constants: Constants) -> None:
    for constant in constants.all():
        if constant.places and not constant.standard and not constant.assignments:
            constant.is_from_gem = all(_reopens(p, constant, constants) for p in constant.places)


def _reopens(place: Place, constant: Constant, constants: Constants) -> bool:
    site, path = place.site, place.file.source.import_path
    if site.base or site.unknown_base or site.maker:
        return False
    top, *inner = constant.name.split("::")
    folders = list(map(plain, path.split("/")[:-1]))
    # `lib/sidekiq/cron.rb` does define `Sidekiq::Cron`, and what is in it.
    own_start = plain(top + "".join(inner[:1]))
    if inner and own_start in plain(path) and not _PATCH_FOLDERS.intersection(folders):
        return False
    program = constants.program
    if program.has_feature(top):
        return False
    is_undeclared = not constants.named(top) and not constants.standard(top, place.unit)
    return (
        top in _RAILS
        or (is_undeclared and bool(site.members or site.mixins))
        or program.loads_gem(place.unit, top)
        or (bool(_PATCH_FOLDERS.intersection(folders)) and not folders.count(plain(top)))
    )
