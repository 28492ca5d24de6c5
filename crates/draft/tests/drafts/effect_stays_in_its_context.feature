Feature: Only members earn points
  Scenario: A member
    Given the customer is premium
    And the stock is 10
    And the points are 4
    When the shop sells 3
    Then the stock should be 7
    And the points should be 5

  Scenario: Anyone else
    Given the customer is standard
    And the stock is 8
    When the shop sells 2
    Then the stock should be 6
