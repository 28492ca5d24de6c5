Feature: Parking
  Scenario Outline: Fee
    When the driver leaves after <m> minutes
    Then the fee should be $<fee>
    Examples:
      | m | fee |
      | 10 | 2 |
      | 60 | 2 |
      | 61 | 4 |
      | 120 | 4 |
      | 150 | 6 |
      | 200 | 8 |
