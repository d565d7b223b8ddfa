# frozen_string_literal: true

require_relative "../errors"

module Receipts
  # The ways to hand a receipt to a customer.
  module Printers
    # Lays out a receipt. A subclass says where the text goes.
    class Printer
      WIDTH = 32

      # Sends the receipt on its way.
      def deliver(receipt)
        raise NotImplementedError
      end

      private

      def layout(receipt)
        rows = receipt.map { |line| row("#{line.quantity} x #{line.label}", line.total) }
        [*rows, row("Total", receipt.total)].join("\n")
      end

      def row(label, cents) = label.ljust(WIDTH - 8) + format("%8.2f", cents / 100.0)
    end

    # Tries a delivery a second time before it gives up.
    module Retrying
      def deliver(receipt)
        super
      rescue IOError
        super
      end
    end
  end
end
