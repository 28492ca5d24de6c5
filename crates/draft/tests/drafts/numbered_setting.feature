Feature: Gears
  Scenario: Select
    Given the gear is 1
    When gear 3 is selected
    Then the gear should be 3
