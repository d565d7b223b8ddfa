# frozen_string_literal: true

module Receipts
  # The base of every error of this plugin.
  Error = Class.new(StandardError)

  # The receipt did not reach the customer.
  Undelivered = Class.new(Error)

  # A receipt needs at least one line.
  Empty = Class.new(Error) do
    def message = "nothing was sold"
  end
end
