# frozen_string_literal: true

require_relative "errors"

module Receipts
  # One article on a receipt.
  Line = Data.define(:label, :quantity, :cents) do
    def total = quantity * cents
  end

  # What a customer bought in one visit.
  class Receipt
    include Enumerable

    attr_reader :number, :email

    def initialize(number, lines, email: nil)
      raise Empty if lines.empty?

      @number = number
      @lines = lines.map { |line| Line.new(**line) }
      @email = email
    end

    def each(&) = @lines.each(&)

    # The amount due, in cents.
    def total = sum(&:total)
  end
end
