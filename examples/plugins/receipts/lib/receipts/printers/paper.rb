# frozen_string_literal: true

require_relative "printer"

module Receipts
  module Printers
    # The thermal printer at the till.
    class Paper < Printer
      # The roll has run out.
      OutOfPaper = Class.new(Undelivered)

      def initialize(device)
        @device = device
      end

      def deliver(receipt)
        @device.puts(layout(receipt))
      rescue Errno::ENOSPC
        raise OutOfPaper
      end
    end
  end
end
