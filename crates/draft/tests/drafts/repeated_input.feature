Feature: A change that repeats the input
  Scenario: Topping up
    When the customer deposits 25
    Then the credit is increased by 25
    And add 1 to the deposits
