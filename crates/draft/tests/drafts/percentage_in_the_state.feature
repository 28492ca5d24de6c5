Feature: Discount
  Scenario: Member
    Given the price is $80.00
    And the discount is 25%
    When the customer checks out
    Then the total should be $60.00
  Scenario: Other
    Given the price is $200.00
    And the discount is 10%
    When the customer checks out
    Then the total should be $180.00
