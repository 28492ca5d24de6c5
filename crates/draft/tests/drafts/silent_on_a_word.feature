Feature: The ordinary scenario does not mention the exception
  Scenario: Ordinary
    Given the stock is 10
    When the shop sells 3
    Then the stock should be 7

  Scenario: Closed
    Given the shop is closed
    And the stock is 10
    When the shop sells 4
    Then it should be refused
