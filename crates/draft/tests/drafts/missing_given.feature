Feature: An example without its starting value
  Scenario: Complete
    Given the stock is 10
    When the shop sells 3
    Then the stock should be 7

  Scenario: Also complete
    Given the stock is 30
    When the shop sells 5
    Then the stock should be 25

  Scenario: Incomplete
    When the shop sells 4
    Then the stock should be 16
