Feature: A count that equals a sum by chance
  Scenario: One coin
    Given the credit is $5
    And the coins are 2
    When the customer inserts $1
    Then the credit should be $6
    And the coins should be 3
